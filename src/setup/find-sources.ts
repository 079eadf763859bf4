import { readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { IO_FAILURE, ignoring } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { CommitFiles, Git } from "../code/repository/index.ts";
import { kindOf } from "../code/source/index.ts";
import { describeFile } from "../entry/entry.ts";
import { parseFile } from "../entry/parse.ts";
import { isTooDeep } from "../store/deep-paths.ts";
import { SourceFinder } from "../store/source-finder.ts";
import { type PulledIn, pulledIn } from "./pulled-in.ts";

const RULE_GLOBS = [
  "AGENTS.md",
  "CLAUDE.md",
  "GEMINI.md",
  ".claude/CLAUDE.md",
  ".claude/rules/**/*.md",
  ".cursor/rules/**/*.{md,mdc}",
  ".cursorrules",
  ".github/copilot-instructions.md",
  ".github/instructions/**/*.md",
  ".windsurf/rules/**/*.md",
  ".windsurfrules",
  ".clinerules",
  ".clinerules/**/*.md",
];
/** Where Serena and Cline keep what an agent has learned. */
const MEMORY_FOLDER = /^(?:.*?\/)??(?:\.serena\/memories|\.?memory[-_]bank)(?=\/)/;
const ADR_FOLDER =
  /(?:^|\/)(?:adrs?|decisions|(?:architecture[-_])?decision[-_](?:records|log)|architecture[-_]decisions)$/i;
const ADR_FILE = /^adr[-_ ]?\d+[^/]*\.md$/i;
const USUAL_ADR_FOLDERS = ["", "doc/", "docs/", "doc/architecture/", "docs/architecture/"].flatMap(
  (above) => [`${above}adr`, `${above}decisions`],
);
const LEAST_SHARE_OF_ADRS = 1 / 3;
const NOT_THE_TEAMS =
  /(?:^|\/)(?:tests?|fixtures|testdata|templates?|examples?|archived?|node_modules|vendor|third_party|\.inkwell)\//;
/** Directly in a folder of tests, such a file says how to write them. Deeper down, it is likely a fixture. */
const ON_TESTS = /(?<=^|\/)tests?\/(?=(?:AGENTS|CLAUDE)\.md$)/;

const MOST_SAMPLED = 100;

/** Globs for the checkout's ADRs and its instructions for agents, and what those lead to that is not read. */
export async function findSources(
  checkout: string,
): Promise<{ globs: string[] } & Pick<PulledIn, "leftOut">> {
  // Without git, only the usual places are looked at.
  const known = (await filesKnownToGit(checkout).catch(ignoring(IO_FAILURE))) ?? [];
  const paths = known.filter(
    (path) =>
      !isTooDeep(posix.dirname(path)) &&
      !NOT_THE_TEAMS.test(path.replace(ON_TESTS, "")) &&
      kindOf(path) === "prose",
  );
  const nested = paths.filter((path) => /\/(?:AGENTS|CLAUDE)\.md$/.test(path));
  const memories = paths
    .flatMap((path) => MEMORY_FOLDER.exec(path) ?? [])
    .map((folder) => `${globFor(folder)}/**/*.md`);
  const folders = new Set(
    [...USUAL_ADR_FOLDERS, ...paths.map(posix.dirname)].filter((folder) => ADR_FOLDER.test(folder)),
  );
  const isInFolder = (path: string) =>
    path.split("/").some((_, i, steps) => folders.has(steps.slice(0, i).join("/")));
  const loose = paths.filter((path) => ADR_FILE.test(posix.basename(path)) && !isInFolder(path));
  const looseGlobs = loose.map((path) =>
    posix.join(globFor(posix.dirname(path)), `${posix.basename(path).slice(0, 3)}*.md`),
  );
  const adrGlobs = new Set([...[...folders].map((folder) => `${globFor(folder)}/**/*.md`), ...looseGlobs]);
  const finder = new SourceFinder(checkout);
  const globs = [...new Set([...RULE_GLOBS, ...nested.map(globFor), ...memories, ...adrGlobs])].filter(
    (glob) => {
      const files = finder.filesOf([glob]);
      return files.length > 0 && (!adrGlobs.has(glob) || areAdrs(checkout, files));
    },
  );
  const places = new Set([...RULE_GLOBS.map((glob) => glob.replace(/\/\*.*/, "")), ...nested]);
  const { files, leftOut } = pulledIn(checkout, [...places], new Set(known));
  const listed = new Set(finder.filesOf(globs));
  return { globs: [...globs, ...files.filter((path) => !listed.has(path)).map(globFor)], leftOut };
}

/** A folder such as `app/[id]` must not be read as a pattern. Source globs have no escapes, so `?` replaces each special character. */
const globFor = (path: string) => path.replace(/[*?[\]{}()!\\]/g, "?");

/** Reviews of ADRs and notes on them are often named like the records themselves. */
function areAdrs(checkout: string, paths: string[]): boolean {
  const step = Math.ceil(paths.length / MOST_SAMPLED);
  const sample = paths.filter((_, i) => i % step === 0);
  const records = sample.filter((path) => {
    if (statSync(join(checkout, path)).size > LIMITS.entryBytes) return false;
    const { isAdr, isTemplate } = describeFile(parseFile(readFileSync(join(checkout, path))), path);
    return isAdr || isTemplate;
  });
  return records.length >= sample.length * LEAST_SHARE_OF_ADRS;
}

async function filesKnownToGit(checkout: string): Promise<string[]> {
  const git = new Git(checkout);
  const { head, changed } = await git.status();
  const committed = await new CommitFiles(git).of(head).finally(() => git.close());
  return [...committed.keys(), ...changed];
}
