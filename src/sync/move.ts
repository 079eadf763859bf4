import { ioError } from "../base/errors.ts";
import type { Entry } from "../entry/entry.ts";
import { mergeEntry } from "../entry/merge/entry.ts";
import type { Transaction } from "../knowledge/files/index.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { hubTypes } from "../knowledge/projects/index.ts";
import { pathInRoot, Root, rootOf } from "../store/root.ts";
import { hubAsCreated, isLocal, localHubsOf } from "./hubs.ts";
import { conflictCopy } from "./merge/conflict-copy.ts";
import { inRepository } from "./paths.ts";
import { fileAt, type SharedFolder } from "./shared-folder.ts";

/**
 * Moves a local entry into a repository, or merges it into its twin (a shared entry with the same id). The
 * local file is deleted last, so after a crash running it again finishes the move.
 */
export async function moveEntry(shared: SharedFolder, transaction: Transaction, entry: Entry): Promise<void> {
  const { knowledge } = shared;
  const { catalog, files, options } = knowledge;
  const bytes = transaction.read(entry);
  const twin = sharedTwinOf(knowledge, entry);
  const note = { action: "shared", reason: `Moved to ${twin ? rootOf(twin.key).name : shared.name}` };
  if (twin) {
    const theirs = transaction.read(twin);
    const merged = mergeEntry(hubAsCreated(bytes, catalog.schema), bytes, theirs);
    if (merged.clashes.length) {
      const [root, path] = [rootOf(twin.key), pathInRoot(twin.key)];
      const copy = conflictCopy(
        { lost: bytes, clashes: merged.clashes },
        { path, bytes: merged.bytes },
        options,
      );
      if (!files.read(root.keyOf(copy.path))) await transaction.put(root.keyOf(copy.path), copy.bytes, note);
    }
    if (!merged.bytes.equals(theirs)) await transaction.put(twin.key, merged.bytes, note, twin);
  } else {
    // Keep the path if it is free: relative links still work, and an id derived from the path is unchanged.
    const isFree = !fileAt(shared, inRepository(entry.key));
    const key = isFree
      ? Root.named(shared.name).keyOf(entry.key)
      : transaction.keyFor(entry.title, entry.id, Root.named(shared.name));
    const keepsId = entry.id === entry.claim && (entry.declaresId || isFree);
    await transaction.put(key, keepsId ? bytes : transaction.render(entry, { fields: {} }), note);
  }
  const left = catalog.byKey.get(entry.key);
  if (left?.version !== entry.version) throw ioError(`${entry.key} changed while it was moved; try again.`);
  await transaction.delete(left, note);
}

export function sharedTwinOf({ catalog }: Knowledge, entry: Entry): Entry | undefined {
  const holder = catalog.get(entry.claim);
  // Ids derived from paths can match by coincidence, so then require the same content too.
  const isSame = entry.declaresId || holder?.version === entry.version;
  return holder && !isLocal(holder) && isSame ? holder : undefined;
}

/**
 * Shares the local hubs that nobody has edited, which reveal only a project's name: they move with `members`,
 * or merge into a teammate's copy. An edited hub stays local until `sync --adopt`.
 */
export async function shareBlankHubs(shared: SharedFolder, members: Entry[]): Promise<boolean> {
  const { knowledge } = shared;
  const { catalog, files } = knowledge;
  const isBlank = (hub: Entry) => {
    const bytes = files.bytesOf(hub.key);
    return bytes && hubAsCreated(bytes, catalog.schema)?.equals(bytes);
  };
  const due = () => {
    const twins = hubTypes(catalog)
      .flatMap((type) => catalog.find("type", type))
      .filter((hub) => isLocal(hub) && sharedTwinOf(knowledge, hub));
    return [...new Set([...twins, ...localHubsOf(catalog, members)])].filter(isBlank);
  };
  if (due().length === 0) return false;
  await knowledge.write(async (transaction) => {
    for (const hub of due()) await moveEntry(shared, transaction, hub);
  });
  return true;
}
