// Whether a path in an instruction file is dead.
import { join, posix } from "node:path";
import ignore from "ignore";
import { newPathOf } from "../judge/index.ts";
import { commitLine, type Removal, type Snapshot, stampOf, stemOf, type Tree } from "../repository/index.ts";
import { kindOf } from "../source/index.ts";
import { ifCloned } from "../unchecked.ts";
import type { PathReference } from "./references.ts";
import { foldersAbove, type Result, type Subject } from "./subject.ts";

/** Files of these kinds are written by people, whereas a `config.json` or a `notes.md` may be the product's own output. */
const PROGRAM = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|[ch](?:pp)?|vue|svelte|sh|ps1)$/;
const USUAL_FOLDER = /^(?:src|lib|scripts|tools|docs?|tests?|packages|apps|crates|cmd|internal|\.github)\//;

export async function judgePath(reference: PathReference, subject: Subject): Promise<Result> {
  const { tree, history, git } = subject.snapshot;
  // The drawing of a tree may start with the checkout's own name.
  const [first = "", ...rest] = reference.path.split("/");
  const isBelowTop =
    /[├└]/.test(reference.passage.text) &&
    rest.length > 0 &&
    tree.endingIn(`${first}/${rest[0]}`).length === 0;
  const path = isBelowTop ? rest.join("/") : reference.path;
  const ending = path.replace(/^(?:\.\.\/|\/)+/, "");
  // It may start at the file's own folder, or at any above it.
  const places = foldersAbove(subject.path)
    .map((folder) => posix.join(folder, path).replace(/^\//, ""))
    .filter((place) => !place.startsWith(".."));
  if (places.length === 0 || /(?:^|\/)\.git(?:\/|$)/.test(path)) return undefined;
  if (places.some((place) => place === "." || tree.has(place) || stampOf(join(git.root, place))))
    return undefined;
  if (places.some((place) => foldersAbove(place).some((folder) => tree.files.get(folder) === "")))
    return undefined;

  const namesakes = reference.isExact
    ? []
    : [...tree.endingIn(ending), ...modulesCalled(reference, ending, tree)];
  const isBelow = (other: string) => other.startsWith(subject.path.replace(/[^/]+$/, ""));
  if (!path.includes("/") && namesakes.some(isBelow)) return undefined;
  const removals = await removalsOf(ending, subject.snapshot);
  const removal =
    removals?.find((one) => places.includes(one.path)) ??
    (path === ending && !namesakes.some(isBelow) ? removals?.find((one) => isBelow(one.path)) : undefined) ??
    (path === ending && namesakes.length === 0 ? removals?.[0] : undefined);
  if (namesakes.length > 0 && !removal) return undefined;
  for (const place of removal ? [removal.path] : places) if (await isUntracked(place, tree)) return undefined;

  const isPlain = !reference.needsHistory && namesakes.length === 0;
  if (removal) {
    const isTelling =
      isPlain && (reference.isSurelyPath || /\/.*[./]/.test(reference.ref) || PROGRAM.test(path));
    if (isTelling || (await wasNamedBefore(removal, reference, subject))) return findingOf(removal, subject);
  }
  if (!isPlain || path.startsWith("/")) return undefined;
  if (isMeantToBeHere(reference, places, tree)) return { path: places[0] };
  const lacksHistory = !removals || (await history.cuts()).length > 0;
  return lacksHistory && (/\/.*\.[a-z]+$/.test(ending) || PROGRAM.test(path)) ? "unsure" : undefined;
}

/** An import leaves out the extension, or gives that of the built file. */
function modulesCalled({ ref }: PathReference, ending: string, tree: Tree): string[] {
  if (ref.endsWith("/")) return [];
  const bare = ending.replace(/\.[cm]?js$/, "");
  return tree
    .withStem(posix.basename(bare))
    .filter((file) => PROGRAM.test(file) && `/${file.replace(/\.\w+$/, "")}`.endsWith(`/${bare}`));
}

/** Newest first, starting with what is not committed. None if the clone cannot tell. */
async function removalsOf(ending: string, { history }: Snapshot): Promise<Removal[] | undefined> {
  const uncommitted = (await history.treeAt(history.head)).endingIn(ending);
  if (uncommitted.length > 0) return uncommitted.map((path) => ({ path, parent: history.head }));
  const all = await ifCloned(history.removals());
  return all && (all.get(stemOf(ending)) ?? []).filter(({ path }) => `/${path}`.endsWith(`/${ending}`));
}

/** Whether git would not have it, even if it were there. */
async function isUntracked(path: string, tree: Tree): Promise<boolean> {
  if (/(?:^|\/)(?:node_modules|dist)(?:\/|$)/.test(path) && kindOf(`${path}/x`) === "generated") return true;
  const lists = await tree.sources(foldersAbove(path).map((folder) => posix.join(folder, ".gitignore")));
  return lists.some((list) => {
    const rules = list.cached("ignored", "", () => ignore({ allowRelativePaths: true }).add(list.text));
    const inner = path.slice(list.path.length - ".gitignore".length);
    return rules.ignores(inner) || (!/.\.\w+$/.test(posix.basename(inner)) && rules.ignores(`${inner}/`));
  });
}

/** Then it meant that file, and not a namesake. */
async function wasNamedBefore({ parent }: Removal, { ref }: PathReference, { path, snapshot }: Subject) {
  const { history, tree } = snapshot;
  const [old] = (await (await ifCloned(history.treeAt(parent, path)))?.sources([path])) ?? [];
  const text = (old ?? (parent === history.head ? await tree.source(path) : undefined))?.text;
  return Boolean(text?.includes(ref));
}

/** For a path that the repository never had: a link, a script, or something in one of its folders. */
function isMeantToBeHere({ ref, path, isSurelyPath }: PathReference, places: string[], tree: Tree): boolean {
  const steps = path.split("/").length;
  const isFile = /\.[a-z]\w*$/.test(path);
  if (isSurelyPath || /^[\w-]+\.sh$/.test(path)) return true;
  if (isFile && (path.startsWith("../") || USUAL_FOLDER.test(path))) return true;
  const isInFolder = places.some((place) => {
    const first = foldersAbove(place)[steps - 2];
    return first && tree.has(first);
  });
  // Without an extension or a last slash, it may be an import, a branch or a class.
  const isFolder = ref.endsWith("/")
    ? steps > 2 || USUAL_FOLDER.test(path)
    : steps > 2 && USUAL_FOLDER.test(path);
  return isInFolder && (isFile || (isFolder && !/\/[A-Z][^/]*$/.test(path)));
}

async function findingOf(removal: Removal, { snapshot: { tree, history } }: Subject): Promise<Result> {
  const { path, commit, subject = "", parent } = removal;
  // The absence of this file is what the finding rests on.
  tree.has(path);
  if (commit)
    return {
      path,
      commit: commitLine({ commit, subject }),
      now: removal.now && tree.has(removal.now) ? removal.now : undefined,
    };
  const before = await history.treeAt(parent);
  return { path, now: await newPathOf(path, tree, before, (await before.sources([path]))[0]) };
}
