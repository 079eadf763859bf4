import { join, posix } from "node:path";
import { lstatOf } from "../base/files.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import type { FileContent, Skipped } from "../store/entry-files.ts";
import { Root } from "../store/root.ts";
import type { TreeChange } from "./git/changes.ts";
import type { Clone } from "./git/clone.ts";
import { readBlobs } from "./git/objects.ts";
import { isEntryChange, underEntries } from "./paths.ts";

/** A clone, and the store that reads its entries under the root `name`. */
export interface SharedFolder {
  name: string;
  clone: Clone;
  knowledge: Knowledge;
}

export function keyOf({ name }: SharedFolder, pathInRepository: string): string {
  return Root.named(name).keyOf(underEntries(pathInRepository));
}

/** Reads a path of the work tree. Refuses symlinks, so that no read or write can follow one. */
export function fileAt(shared: SharedFolder, path: string): FileContent | Skipped | undefined {
  for (let step = path; step !== "."; step = posix.dirname(step)) {
    if (lstatOf(join(shared.clone.path, step))?.isSymbolicLink())
      return { skipped: `${step} is a symlink; remove it` };
  }
  return shared.knowledge.files.read(keyOf(shared, path));
}

export interface LoadedChange extends TreeChange {
  bytes: { before?: Buffer; after?: Buffer };
}

/** Loads the changed entries. `others` is the rest: other files, symlinks and oversized files. */
export async function loadChanges(clone: Clone, changes: TreeChange[]) {
  const wanted = changes
    .filter(isEntryChange)
    .flatMap(({ path, before, after }) => [before, after].flatMap((item) => (item ? { path, ...item } : [])));
  const blobs = await readBlobs(clone, wanted);
  const entries: LoadedChange[] = [];
  const others: TreeChange[] = [];
  for (const change of changes) {
    const [before, after] = [change.before, change.after].map((item) => item && blobs.get(item.oid));
    const isRead = Boolean(before) === Boolean(change.before) && Boolean(after) === Boolean(change.after);
    if (isRead && isEntryChange(change)) entries.push({ ...change, bytes: { before, after } });
    else others.push(change);
  }
  return { entries, others };
}
