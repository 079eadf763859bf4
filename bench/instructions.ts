// How many dead references in real instruction files `check` flags just before they were mended, and how many of its findings are right.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { BINARY } from "../tests/harness/server.ts";
import { git } from "./history/subjects.ts";
import { SOURCES } from "./instructions/files.ts";
import { printTable, scratchFolder, shareOf } from "./support/measure.ts";

const USAGE = `Usage: bun bench/instructions.ts --clones <folder> [options] <folder of labels>
  --clones <folder>   has a clone of each repository, under its name
  --only <name>       one repository; may be repeated
  --command <words>   run this in place of dist/inkwell
  --verbose           print what was missed, and each finding that is not labelled right`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: "string" },
    only: { type: "string", multiple: true },
    command: { type: "string", default: BINARY },
    verbose: { type: "boolean" },
  },
});
const [labels, clones] = [positionals[0], options.clones];
if (!labels || !clones) {
  console.error(USAGE);
  process.exit(1);
}

interface Subject {
  repository: string;
  group: string;
  /** Findings are counted here, and just before each commit that mends a reference. */
  last: string;
  mended: [commit: string, file: string, kind: string, ref: string][];
  /** By `file ref`, whether a finding is right. */
  findings: Record<string, boolean>;
}
type Finding = { file: string; ref: string; where: string };

function findingsAt(root: string, commit: string, cache: string): Finding[] {
  git(root, "checkout", "-qf", "--detach", commit);
  mkdirSync(join(root, ".inkwell/entries"), { recursive: true });
  writeFileSync(join(root, ".inkwell/config.json"), JSON.stringify({ sources: SOURCES }));
  const [program = "", ...words] = options.command.split(" ");
  const flags = ["--json", "--data-path", scratchFolder(), "--embedding-provider", "none"];
  const env = { ...process.env, XDG_CACHE_HOME: cache };
  const { stdout, stderr } = spawnSync(program, [...words, "check", ...flags], { cwd: root, env });
  const { stale, unchecked } = JSON.parse(stdout.toString());
  if (unchecked) console.error(`Not all was checked at ${commit}: ${JSON.stringify(unchecked)} ${stderr}`);
  return (
    stale as { source: string; because: { ref?: string; source_line: number; commit?: string }[] }[]
  ).flatMap(({ source: file, because }) =>
    because.flatMap(({ ref, source_line, commit: cause }) => {
      const line = readFileSync(join(root, file), "utf8").split("\n")[source_line - 1] ?? "";
      const near = line.slice(Math.max(0, line.indexOf(ref ?? "") - 110)).slice(0, 240);
      return ref
        ? { file, ref, where: `${commit.slice(0, 7)} [${cause?.slice(0, 7) ?? ""}] ${near.trim()}` }
        : [];
    }),
  );
}

/** A mirror may leave out huge files, which git then refuses to check out. An empty file stands in for each. */
function fillGaps(root: string): void {
  const missing =
    git(root, "rev-list", "--objects", "--quiet", "--missing=print", "HEAD").match(/\w+/g) ?? [];
  const empty = git(root, "hash-object", "-w", "--stdin").trim();
  for (const id of missing) git(root, "update-ref", `refs/replace/${id}`, empty);
}

function measure(subject: Subject) {
  const [root, cache] = [scratchFolder(), scratchFolder()];
  git(
    root,
    "clone",
    "-q",
    "--shared",
    "--no-checkout",
    join(clones as string, basename(subject.repository)),
    ".",
  );
  fillGaps(root);
  const commits = new Set([subject.last, ...subject.mended.map(([commit]) => `${commit}^`)]);
  const found = new Map([...commits].map((commit) => [commit, findingsAt(root, commit, cache)]));
  const bare = (ref: string) => ref.replace(/^(?:@|\.)?\/|^@|\/$/g, "");
  const mended = subject.mended.map(([commit, file, kind, ref]) => ({
    text: `${commit} ${file} ${ref}`,
    kind,
    isFlagged: found.get(`${commit}^`)?.some((one) => one.file === file && bare(one.ref) === bare(ref)),
  }));
  // A finding that lasts through several commits counts once.
  const distinct = new Map([...found.values()].flat().map((one) => [`${one.file} ${one.ref}`, one.where]));
  const findings = [...distinct].map(([key, where]) => ({ key, where, isRight: subject.findings[key] }));
  if (options.verbose) {
    console.log(`# ${subject.repository}`);
    for (const { text, isFlagged } of mended) if (!isFlagged) console.log(`missed: ${text}`);
    for (const { key, where, isRight } of findings)
      if (!isRight) console.log(`${isRight === false ? "wrong" : "unlabelled"}: ${key} :: ${where}`);
  }
  return { ...subject, mended, findings };
}

function summary(name: string, results: ReturnType<typeof measure>[]): string[] {
  const [mended, findings] = [results.flatMap((one) => one.mended), results.flatMap((one) => one.findings)];
  const flagged = (group: typeof mended) =>
    group.length ? shareOf(group, ({ isFlagged }) => isFlagged) : "";
  const labelled = findings.filter(({ isRight }) => isRight !== undefined);
  return [
    name,
    flagged(mended),
    flagged(mended.filter(({ kind }) => kind !== "name")),
    labelled.length ? shareOf(labelled, ({ isRight }) => isRight) : "",
    String(findings.length - labelled.length),
  ];
}

const results = readdirSync(labels)
  .filter((name) => name.endsWith(".json") && (options.only?.includes(basename(name, ".json")) ?? true))
  .map((name) => measure(JSON.parse(readFileSync(join(labels, name), "utf8"))));
printTable(
  [
    "repository",
    "mended references flagged",
    "paths and scripts alone",
    "findings that are right",
    "unlabelled",
  ],
  [...Map.groupBy(results, ({ group }) => group)].flatMap(([group, members]) => [
    ...members.map((one) => summary(one.repository, [one])),
    summary(`**${group}**`, members),
  ]),
);
