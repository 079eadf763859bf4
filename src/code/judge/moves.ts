import { posix } from "node:path";
import { collapse } from "../../base/text.ts";
import { type Mention, sharedTerms, termsOf } from "../mentions/index.ts";
import { stemOf, type Tree, UNCOMMITTED } from "../repository/index.ts";
import { codeOf, type Excerpt, excerptsOf, kindOf, Role, type Source } from "../source/index.ts";

const MOST_COMPARED = 30;
const MOST_READ = 40;
/** The share of words that a file keeps when it is moved, at least. Git's own limit is half. */
const MOVED_FROM = 0.5;
const RENAMED_FROM = 0.75;
/** A name and its type say too little to be known again by their words. */
const FIELD_TOKENS = 3;

/** Where a file or folder went. `before` is the tree that had it, if the clone has that. */
export async function newPathOf(
  path: string,
  tree: Tree,
  before?: Tree,
  old?: Source,
): Promise<string | undefined> {
  const isNew = (other: string) => !before?.has(other);
  const id = before?.files.get(path);
  const inside =
    before && id === undefined ? before.files.keys().find((file) => file.startsWith(`${path}/`)) : undefined;
  if (inside) {
    // A folder goes where its first file went.
    const [moved, ending] = [
      await newPathOf(inside, tree, before, (await before?.sources([inside]))?.[0]),
      inside.slice(path.length),
    ];
    return moved?.endsWith(ending) ? moved.slice(0, -ending.length) : undefined;
  }
  const namesakes = tree.endingIn(posix.basename(path)).filter(isNew);
  const copy = id && namesakes.find((other) => tree.files.get(other) === id);
  const converted = before && withOtherExtension(path, tree, before);
  if (copy || !old?.text.trim()) return copy || (namesakes.length === 1 ? namesakes[0] : converted);

  const words = vocabularyOf(withoutHeader(old));
  const longest = [...words].sort((a, b) => b.length - a.length).slice(0, 3);
  const sharing = await Array.fromAsync(longest, async (word) => (await tree.pathsWith(word)).all);
  // The index leaves out prose, which is looked for beside where it was, and among the uncommitted files.
  const [folder, extension] = [path.slice(0, path.lastIndexOf("/") + 1), posix.extname(path)];
  const [same, near]: [string[], string[]] = [[], []];
  for (const [other, content] of tree.files) {
    if (content === id) same.push(other);
    else if (other.endsWith(extension) && (content.startsWith(UNCOMMITTED) || other.startsWith(folder)))
      near.push(other);
  }
  const candidates = new Set(
    [...same, ...namesakes, ...sharing.sort((a, b) => a.length - b.length).flat(), ...near].filter(isNew),
  );
  const sources = await tree.sources([...candidates].slice(0, MOST_COMPARED));
  const similarInSize = sources.filter(({ text }) => text.length < 3 * old.text.length);
  return mostAlike(words, similarInSize, withoutHeader, MOVED_FROM)?.path ?? converted;
}

/** A licence at the top would make any two small files alike. */
function withoutHeader({ text, code }: Source): string {
  return text.slice(Math.max(0, code.search(/\S/)));
}

/** The one new file of the same folder, name and kind. Converting a file may leave few of its words. */
function withOtherExtension(path: string, tree: Tree, before: Tree): string | undefined {
  const [first, second] = tree
    .withStem(stemOf(path))
    .filter((other) => posix.dirname(other) === posix.dirname(path) && tree.files.has(other))
    .filter((other) => kindOf(other) === kindOf(path) && !before.has(other));
  return before.files.has(path) && !second ? first : undefined;
}

/** The places of a name that has left the file `from`. A test does not stand in for the code that it tested. */
export async function placesElsewhere(mention: Mention, from: string, tree: Tree): Promise<Excerpt[]> {
  const { all, declaring } = await tree.pathsWith(mention.ref);
  const paths = [...new Set([...declaring, ...all])].filter(
    (path) => kindOf(path) !== "test" || kindOf(from) === "test",
  );
  return (await tree.sources(paths.slice(0, MOST_READ))).flatMap((source) => excerptsOf(source, mention));
}

/** The new name of a definition: one that the old file lacked, with nearly the same code. */
export function newNameOf(mention: Mention, old: Excerpt, now: Source): string | undefined {
  const pattern = mention.ref.startsWith("-")
    ? /--?\w[\w-]*/g
    : /[:-]/.test(mention.ref)
      ? /\w+(?:[:-]\w+)*/g
      : /[\p{L}_$][\p{L}\p{N}_$]*/gu;
  const known = new Set(old.source.code.match(pattern));
  const added = [...new Set(now.code.match(pattern)).difference(known)].slice(0, MOST_COMPARED);
  const oldLine = lineAround(old);
  const candidates = added.flatMap((ref) =>
    excerptsOf(now, { ref, kind: "name" })
      .filter(({ role }) => role === old.role)
      .map((excerpt) => ({ ref, excerpt })),
  );
  const asBefore = (code: string, ref: string) => code.replaceAll(ref, () => mention.ref);
  const sameLine = candidates.filter(
    ({ ref, excerpt }) =>
      asBefore(lineAround(excerpt), ref) === oldLine &&
      (added.length === 1 || sharedTerms(termsOf(ref), mention.ref) > 0),
  );
  const words = vocabularyOf(codeOf(old));
  if (old.role < Role.declares || words.size <= FIELD_TOKENS)
    return new Set(sameLine.map(({ ref }) => ref)).size === 1 ? sameLine[0]?.ref : undefined;
  return mostAlike(words, candidates, ({ ref, excerpt }) => asBefore(codeOf(excerpt), ref), RENAMED_FROM)
    ?.ref;
}

/** The words and operators of a text, by which a file or a definition is known again elsewhere. */
function vocabularyOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_$]+|[^\s"'`,;(){}]/gu));
}

function lineAround({ source: { code }, start }: Excerpt): string {
  const end = code.indexOf("\n", start);
  return collapse(code.slice(code.lastIndexOf("\n", start) + 1, end < 0 ? undefined : end));
}

function mostAlike<T>(
  words: Set<string>,
  items: T[],
  textOf: (item: T) => string,
  least: number,
): T | undefined {
  const scored = items.map((item) => {
    const others = vocabularyOf(textOf(item));
    return { item, likeness: words.intersection(others).size / Math.max(words.size, others.size) };
  });
  return scored.filter(({ likeness }) => likeness >= least).sort((a, b) => b.likeness - a.likeness)[0]?.item;
}
