// Lists what may be a mended reference, to be read and labelled. It shares no rule with the product.
// Usage: bun bench/instructions/candidates.ts <clone>
import { spawnSync } from "node:child_process";
import { posix } from "node:path";
import { SOURCES } from "./files.ts";

const clone = process.argv[2] as string;
const git = (...args: string[]) =>
  spawnSync("git", ["-C", clone, ...args], { maxBuffer: 2 ** 30 }).stdout.toString();

const PATH = /(?<![\w~$@./:<>*{}-])[\w.@-]+(?:\/[\w.@-]+)*\/?(?![\w/*<{-])/g;
const LOOKS_LIKE_PATH =
  /\/$|\/.*\.\w+$|\/.*\/|\.(?:[cm]?[jt]sx?|json|py|go|rs|sh|ps1|ya?ml|toml|mdc?|txt|html|css|sql)$/;
const COMMAND = /\b(?:(?:npm|pnpm|yarn|bun|mise|deno) (?:run|task)|pnpm|yarn|make|just|task) ([a-z][\w:-]*)/g;
const NAME = /(?<=`)(?:--[a-z][\w-]+|\w*(?:[a-z][A-Z]|[a-zA-Z]_[a-zA-Z])\w*)(?=(?:\(\))?`)/g;
const MANIFESTS = ["*package.json", "*Makefile", "*ustfile", "*mise.toml", "*tasks.toml", "*Taskfile*"];

function referencesIn(line: string): [kind: string, ref: string][] {
  const words = (line.match(PATH) ?? []).map((word) => word.replace(/\.+$/, ""));
  const paths = words.filter(
    (word) => LOOKS_LIKE_PATH.test(word) || (line.includes(`\`${word}\``) && word.includes("/")),
  );
  const commands = [...line.matchAll(COMMAND)].filter(({ index }) =>
    /(?:^\s*|`|&& )$/.test(line.slice(0, index)),
  );
  return [
    ...paths.map((ref): [string, string] => ["path", ref]),
    ...commands.map(([, ref = ""]): [string, string] => ["script", ref]),
    ...(line.match(NAME) ?? []).map((ref): [string, string] => ["name", ref]),
  ];
}

const globs = SOURCES.map((glob) => `:(glob)${glob}`);
const log = git(
  "log",
  "--no-merges",
  "--no-renames",
  "--diff-filter=M",
  "-p",
  "-U0",
  "--format=%x00%H %s",
  "--",
  ...globs,
);
for (const change of log.split("\0").slice(1)) {
  const [commit, subject] = [change.slice(0, 12), change.slice(41, change.indexOf("\n"))];
  let files: string | undefined;
  const isDead = (kind: string, ref: string, file: string) => {
    if (kind === "script")
      return !git("grep", "-lE", `(^|["' .])${ref}("|]| *:| .*:)`, `${commit}^`, "--", ...MANIFESTS);
    if (kind === "name")
      return !git("grep", "-lF", "-e", ref.replace(/^--/, ""), `${commit}^`, "--", ":!*.md", ":!*.mdc");
    files ??= `/${git("ls-tree", "-rt", "--name-only", `${commit}^`).replaceAll("\n", "\n/")}`;
    const path = ref.startsWith("../")
      ? posix.join(posix.dirname(file), ref)
      : ref.replace(/^(?:\.\/|@\/?)/, "");
    return !files.includes(`/${path.replace(/\/$/, "")}\n`);
  };
  for (const diff of change.split("\ndiff --git a/").slice(1)) {
    const file = diff.slice(0, diff.indexOf(" "));
    const after = git("show", `${commit}:${file}`);
    const seen = new Set<string>();
    for (const [, line = ""] of diff.matchAll(/^-(?!-- a\/)(.*)/gm))
      for (const [kind, ref] of referencesIn(line)) {
        const isKept = new RegExp(`(?<![\\w/.-])${RegExp.escape(ref)}(?![\\w:-])`).test(after);
        if (seen.has(ref) || isKept) continue;
        seen.add(ref);
        if (isDead(kind, ref, file)) console.log(JSON.stringify({ commit, subject, file, kind, ref, line }));
      }
  }
}
