import { join } from "node:path";
import { type Evidence, faultOf } from "../../entry/evidence.ts";
import { realOrGiven } from "../../git/repository.ts";
import { type Snapshot, stampOf, type Tree } from "../repository/index.ts";
import { kindOf, placesOfQuote, type Source, tokenise } from "../source/index.ts";

const MOST_READ = 40;

/**
 * The file that evidence names. The entry may be a stranger's, so only what git tracks or would track is read, and no
 * link is followed.
 */
export async function quotedFile(
  path: string,
  { tree, git }: Snapshot,
): Promise<Source | "missing" | "not_read"> {
  const full = join(realOrGiven(git.root), path);
  if (!tree.has(path)) return stampOf(full) ? "not_read" : "missing";
  return (realOrGiven(full) === full && (await tree.source(path))) || "not_read";
}

/** The other files that may have these words. A test does not stand in for the code that it tests. */
export async function otherFiles({ file, quote }: Evidence, words: string[], tree: Tree): Promise<Source[]> {
  const { all } = words.length > 0 ? await tree.pathsWith(words.join(" ")) : { all: [] };
  const namesakes = tree.endingIn(file.slice(file.lastIndexOf("/") + 1));
  const paths = [...new Set([...namesakes, ...all])].filter(
    (path) =>
      path !== file &&
      (!["test", "generated"].includes(kindOf(path)) || kindOf(path) === kindOf(file)) &&
      !faultOf({ file: path, quote }),
  );
  const shared = (path: string) => [...path].findIndex((character, i) => character !== file[i]);
  return tree.sources(paths.sort((a, b) => shared(b) - shared(a)).slice(0, MOST_READ));
}

/** The names in a quote, without those in its comments. */
export function namesIn({ file, quote }: Evidence): string[] {
  const tokens = tokenise(file, quote).filter(({ text }) => /^[A-Za-z_]\w*$/.test(text));
  const code = tokens.filter(({ within }) => within !== "comment");
  return [...new Set((code.length > 0 ? code : tokens).map(({ text }) => text))];
}

/** Another file that has the quote. */
export async function newHomeOf(evidence: Evidence, tree: Tree): Promise<Source | undefined> {
  const sources = await otherFiles(evidence, namesIn(evidence), tree);
  return sources.find((source) => placesOfQuote(source, evidence.quote).length > 0);
}
