// How often notes with evidence are marked or verified, after months of a repository's real history.
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { BINARY, StdioServer } from "../tests/harness/server.ts";
import {
  git,
  type HistoryNote,
  oldCheckout,
  quotesOf,
  readSubjects,
  type Subject,
} from "./history/subjects.ts";
import { printTable, scratchFolder, shareOf } from "./support/measure.ts";

const USAGE = `Usage: bun bench/evidence.ts --clones <folder> [options] <folders of history sets>
  --clones <folder>     has a clone of each repository, under its name
  --only <name>         one subject; may be repeated
  --no-evidence         save the notes without it
  --reformat <command>  run it at the old commit, which must then mark nothing
  --verbose             print each note's marks`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clones: { type: "string" },
    only: { type: "string", multiple: true },
    "no-evidence": { type: "boolean" },
    reformat: { type: "string" },
    verbose: { type: "boolean" },
  },
});
if (!positionals[0] || !options.clones) {
  console.error(USAGE);
  process.exit(1);
}

interface Marks {
  id: string;
  verified?: boolean;
  stale?: { because: { title: string }[] };
  code_changed?: string[];
  not_in_checkout?: string[];
}
type Row = { subject: string; note: HistoryNote; refused: string[]; unchanged: Marks; after: Marks };

async function measure(subject: Subject): Promise<Row[]> {
  const [root, data] = [oldCheckout(subject, options.clones as string), scratchFolder()];
  const flags = ["--data-path", data, "--embedding-provider", "none"];
  const server = await StdioServer.start([BINARY, ...flags], { CLAUDE_PROJECT_DIR: root });
  const saved = await Array.fromAsync(subject.notes, (note) => {
    const { title, content, entry_type } = note;
    const evidence = options["no-evidence"] ? undefined : quotesOf(note, root);
    return server.call("remember", { title, content, entry_type, evidence, force: true });
  });
  await server.close();

  const marks = (): Marks[] => {
    const printed = execFileSync(BINARY, ["list", "--json", "--limit", "500", ...flags], { cwd: root });
    const { entries } = JSON.parse(printed.toString()) as { entries: Marks[] };
    return saved.map(({ id }) => entries.find((entry) => entry.id === id) as Marks);
  };
  if (options.reformat) execFileSync("sh", ["-c", options.reformat], { cwd: root, stdio: "ignore" });
  const unchanged = marks();
  git(root, "reset", "-q", "--hard", subject.new);
  return marks().map((after, i) => ({
    subject: subject.name,
    note: subject.notes[i] as HistoryNote,
    refused: ((saved[i]?.warnings ?? []) as string[]).filter((warning) => warning.startsWith("Evidence")),
    unchanged: unchanged[i] as Marks,
    after,
  }));
}

const isMarked = ({ stale, code_changed, not_in_checkout }: Marks) =>
  Boolean(stale || code_changed || not_in_checkout);

function summary(name: string, rows: Row[]): string[] {
  const { wrong = [], right = [] } = Object.groupBy(rows, ({ note }) =>
    note.after === "true" ? "right" : "wrong",
  );
  const verified = rows.filter(({ after }) => after.verified);
  const share = (group: Row[], test: (marks: Marks) => unknown) => shareOf(group, ({ after }) => test(after));
  return [
    `${name}: ${wrong.length} wrong, ${right.length} true`,
    share(wrong, isMarked),
    share(right, isMarked),
    share(right, ({ stale }) => stale),
    share(right, ({ verified }) => verified),
    `${verified.filter(({ note }) => note.after !== "true").length} of ${verified.length}`,
    String(rows.filter(({ unchanged }) => isMarked(unchanged)).length),
    String(rows.flatMap(({ refused }) => refused).length),
  ];
}

const subjects = positionals.flatMap(readSubjects).filter(({ name }) => options.only?.includes(name) ?? true);
const rows = (await Array.fromAsync(subjects, measure)).flat();
for (const { note, refused, unchanged, after } of options.verbose ? rows : []) {
  const describe = ({ verified, stale, code_changed = [] }: Marks) =>
    verified
      ? "verified"
      : [...(stale?.because.map(({ title }) => `gone ${title}`) ?? []), ...code_changed].join(", ");
  const before = isMarked(unchanged) ? ` | unchanged: ${describe(unchanged)}` : "";
  console.log(`${note.key} ${note.after}: ${describe(after) || "unmarked"}${before} ${refused.join(" ")}`);
}
printTable(
  [
    "repository",
    "wrong notes marked",
    "true notes marked",
    "true notes `stale`",
    "true notes verified",
    "verified notes that are wrong",
    "marks on unchanged code",
    "quotes left out",
  ],
  [
    ...subjects.map(({ name }) =>
      summary(
        name,
        rows.filter(({ subject }) => subject === name),
      ),
    ),
    summary("all", rows),
  ],
);
