import { ioError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { changesBetween, commitsIn, type TreeChange } from "./git/changes.ts";
import type { Clone } from "./git/clone.ts";
import { type Edit, readBlobs, writeBlob, writeCommit, writeTree } from "./git/objects.ts";
import { type Changes, mergeFiles } from "./merge/files.ts";
import { inRepository, underEntries } from "./paths.ts";
import { type LoadedChange, loadChanges, type SharedFolder } from "./shared-folder.ts";

/** Creates the merge commit without touching the branch or any file. `copies` are its conflict copies. */
export async function mergeCommits(
  { clone, knowledge }: SharedFolder,
  ours: string | undefined,
  theirs: string,
) {
  // There is no merge base if both sides started from an empty remote.
  const base = ours && (await clone.textIfAny(["merge-base", ours, theirs]));
  if (!ours || base === ours) return { commit: theirs, copies: [] };
  if (base === theirs) return { commit: ours, copies: [] };

  const load = async (tip: string) => loadChanges(clone, await changesBetween(clone, base, tip));
  const [mine, other] = await Promise.all([load(ours), load(theirs)]);
  const theirChanges = new Map<string, TreeChange>(
    [...other.entries, ...other.others].map((change) => [change.path, change]),
  );
  const notEntries = new Set([...mine.others, ...other.others].map(({ path }) => path));
  const clash = [...mine.entries, ...mine.others].find(
    ({ path, after }) =>
      notEntries.has(path) && theirChanges.has(path) && theirChanges.get(path)?.after?.oid !== after?.oid,
  );
  if (clash)
    throw ioError(
      `${clash.path} changed both here and on the remote, and is no entry that Inkwell could merge; run "git pull" in ${clone.path}.`,
    );

  const [ourFiles, theirFiles] = [changesOf(mine.entries), changesOf(other.entries)];
  for (const [name, { before, after }] of ourFiles) {
    const rival = theirFiles.get(name)?.after;
    if (!base || before || !after || !rival || rival.equals(after)) continue;
    const start = await olderMergeBase(clone, inRepository(name), base, [ours, theirs]);
    ourFiles.set(name, { before: start, after });
    theirFiles.set(name, { before: start, after: rival });
  }
  const { files, copies } = mergeFiles(ourFiles, theirFiles, knowledge.options);
  const edits: Edit[] = [...mine.others];
  const ourItems = new Map(mine.entries.map(({ path, after }) => [path, after]));
  for (const [name, bytes] of files) {
    const path = inRepository(name);
    const theirBytes = theirFiles.has(name) ? theirFiles.get(name)?.after : ourFiles.get(name)?.before;
    if (sameBytes(bytes, theirBytes)) continue;
    const isOurs = sameBytes(bytes, ourFiles.get(name)?.after);
    edits.push({ path, after: bytes && (isOurs ? ourItems.get(path) : await writeBlob(clone, path, bytes)) });
  }
  const kept = copies.length ? `, keeping ${plural(copies.length, "conflict copy", "conflict copies")}` : "";
  const tree = await writeTree(clone, theirs, edits);
  return {
    commit: await writeCommit(clone, tree, [ours, theirs], `Merge the remote's entries${kept}`),
    copies,
  };
}

/** If both sides restored a deleted file by editing it, the merge base lacks it; find an older common version. */
async function olderMergeBase(
  clone: Clone,
  path: string,
  base: string,
  tips: string[],
): Promise<Buffer | undefined> {
  const edits: string[] = [];
  for (const tip of tips) {
    const [edit] = await commitsIn(clone, ["--no-merges", "--max-count=1", `${base}..${tip}`, "--", path]);
    edits.push(edit?.id ?? tip);
  }
  const fork = await clone.textIfAny(["merge-base", ...edits]);
  const oid = fork && (await clone.textIfAny(["rev-parse", "--quiet", "--verify", `${fork}:${path}`]));
  return oid ? (await readBlobs(clone, [{ path, oid }])).get(oid) : undefined;
}

export function changesOf(entries: LoadedChange[]): Changes {
  return new Map(entries.map(({ path, bytes }) => [underEntries(path), bytes]));
}

export function sameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}
