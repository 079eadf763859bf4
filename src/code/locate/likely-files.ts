// Which files a note is likely to be about, going by the index of words alone.
import { posix } from "node:path";
import { memoised } from "../../base/collections.ts";
import { compareText } from "../../base/text.ts";
import { hasScriptsOf, type Mention } from "../mentions/index.ts";
import type { Holders, Tree } from "../repository/index.ts";
import { kindOf } from "../source/index.ts";

export type Likelihood = (path: string) => number;

/** Of the files that hold a name, only the likeliest are read. */
export const MOST_READ = 12;
/** With more holders than this, only those that declare it are. */
const MOST_HOLDERS = 60;

/** How likely the note is to be about a file. Each of its names points at the files that hold it, the rarer the harder. */
export function likelihoodFrom(holders: Holders[], folder: string): Likelihood {
  const support = new Map<string, number>();
  for (const { all } of holders.filter(({ all }) => all.length <= MOST_HOLDERS))
    for (const path of all) support.set(path, (support.get(path) ?? 0) + 1 / all.length);
  return (path) =>
    (support.get(path) ?? 0) +
    (folder && path.startsWith(`${folder}/`) ? 2 : 0) -
    (kindOf(path) === "test" ? 100 : 0);
}

/** A path from the top of the repository, or the end of one. None if several fit equally well. */
export function resolvePath(tree: Tree, written: string, likelihood: Likelihood): string | undefined {
  const fitting = tree.endingIn(written).filter((path) => path === written || kindOf(path) !== "generated");
  const score = (path: string) => (path === written ? Math.max(likelihood(path), 0) + 0.5 : likelihood(path));
  const [best, second] = fitting.sort((a, b) => score(b) - score(a));
  // `tests/` could be anyone's, unless it is at the top.
  if (best && !tree.files.has(best) && !written.includes("/") && best !== written) return undefined;
  return best && second && score(best) === score(second) ? undefined : best;
}

const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
const shapeOf = memoised((path) => ({
  name: letters(posix.parse(path).name),
  depth: path.split("/").length,
}));

/** The files to read for a mention, the likeliest first. */
export function worthReading(
  { ref, kind, runner }: Mention,
  { all, declaring }: Holders,
  likelihood: Likelihood,
): string[] {
  const isPlain = kind === "word" && !/\.|\p{Ll}\p{Lu}/u.test(ref);
  const isCommon = all.length > (isPlain ? MOST_READ : MOST_HOLDERS);
  const paths = runner ? all.filter((path) => hasScriptsOf(runner, path)) : isCommon ? declaring : all;
  // `RetryPolicy` is likelier to be defined in `retry-policy.ts`.
  const [name, declarers] = [letters(ref), new Set(declaring)];
  const ranked = paths.map((path) => ({
    path,
    rank:
      likelihood(path) +
      Number(declarers.has(path)) +
      Number(shapeOf(path).name === name) -
      shapeOf(path).depth / 100,
  }));
  return ranked
    .sort((a, b) => b.rank - a.rank || compareText(a.path, b.path))
    .slice(0, MOST_READ)
    .map(({ path }) => path);
}
