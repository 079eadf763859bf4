// Whether a command in an instruction file has a script to run, where it would be run.
import { posix } from "node:path";
import { newNameOf } from "../judge/index.ts";
import { commitLine, stemOf, type Tree } from "../repository/index.ts";
import { excerptsOf, kindOf, Role, type Source } from "../source/index.ts";
import { ifCloned } from "../unchecked.ts";
import type { ScriptReference } from "./references.ts";
import { defines, fileNamesOf, isDefinedAside, jsonOf } from "./script-lists.ts";
import { foldersAbove, type Result, type Subject } from "./subject.ts";

const FROM_THE_TOP = /\b(?:root|top[- ]level)\b/i;
const FROM_HERE = /\b(?:this (?:folder|directory|package|app)|here)\b/i;

export async function judgeScript(reference: ScriptReference, subject: Subject): Promise<Result> {
  const { tree } = subject.snapshot;
  const { runner, workspace, passage } = reference;
  const names = fileNamesOf(runner);
  const all = await tree.sources(
    names.flatMap((name) => tree.endingIn(name)).filter((path) => kindOf(path) !== "generated"),
  );
  const answers = await Array.fromAsync(all, (file) => defines(file, reference, tree));
  const having = all.filter((_, i) => answers[i] === "yes").map(({ path }) => path);

  const picked = all.find((file) => workspace && jsonOf(file).name === workspace);
  if (workspace && !picked && having.length > 0) return undefined;
  const start = picked ? posix.dirname(picked.path) : folderOf(reference, subject.path, tree);
  if (start === undefined) return undefined;
  const above = foldersAbove(`${start}/x`).map((folder) => names.map((name) => posix.join(folder, name)));
  const nearest = above.find((paths) => paths.some((path) => tree.has(path))) ?? above.flat();
  if (nearest.some((path) => having.includes(path))) return undefined;

  // The text around a command may say where to run it.
  const isPlaced = Boolean(picked ?? reference.folder) || FROM_HERE.test(passage.before + passage.after);
  const around = [...passage.headings, passage.section].join("\n");
  const isAbove = (path: string) => above.flat().includes(path);
  const isNamed = (path: string) =>
    isAbove(path)
      ? FROM_THE_TOP.test(around)
      : around.toLowerCase().includes(posix.basename(posix.dirname(path)).toLowerCase());
  if (!isPlaced && having.some(isNamed)) return undefined;

  const home = all.findIndex(({ path }) => nearest.includes(path));
  if (answers[home] === "perhaps" && (await isDefinedAside(reference, tree))) return undefined;
  for (const path of nearest) {
    const finding = await lossFrom(path, reference, subject);
    if (finding) return finding;
  }
  // Agents mostly work from the top, and a client's rule may be for any folder.
  if (!isPlaced && having.some((path) => isAbove(path) || subject.path.startsWith("."))) return undefined;
  return answers[home] === "no" && !reference.needsHistory && (!workspace || picked)
    ? { path: all[home]?.path }
    : undefined;
}

/** None if it is told to go to a folder that the checkout lacks. */
function folderOf({ folder }: ScriptReference, file: string, tree: Tree): string | undefined {
  if (folder === undefined) return posix.dirname(file);
  return foldersAbove(file)
    .map((start) => posix.join(start, folder).replace(/\/$/, ""))
    .find((path) => path === "." || tree.has(path));
}

/** The finding, if an earlier version of that file had the script. */
async function lossFrom(path: string, reference: ScriptReference, { snapshot }: Subject): Promise<Result> {
  const { tree, history } = snapshot;
  const committed = (await history.treeAt(history.head)).files.get(path);
  if (
    !committed &&
    !(await ifCloned(history.removals()))?.get(stemOf(path))?.some((gone) => gone.path === path)
  )
    return undefined;
  const edits = (await ifCloned(history.changesTo(path))) ?? [];
  const { sources } = await history.versionsOf(path, [committed, ...edits.map(({ before }) => before)]);
  for (const [i, version] of sources.entries()) {
    if (!version || (await defines(version, reference, tree)) !== "yes") continue;
    const [edit, [today]] = [edits[i - 1], await tree.sources([path])];
    return { path, commit: edit && commitLine(edit), now: today && renamed(reference, version, today) };
  }
  return undefined;
}

function renamed({ ref }: ScriptReference, before: Source, today: Source): string | undefined {
  const mention = { ref, kind: "name" as const };
  const old = excerptsOf(before, mention).find(({ role }) => role === Role.assigns);
  return old && newNameOf(mention, old, today);
}
