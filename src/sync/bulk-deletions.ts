import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { removePath } from "../base/held-files.ts";
import { plural } from "../base/text.ts";
import { isMarkdown } from "../store/entry-files.ts";
import { rootOf } from "../store/root.ts";
import type { Uncommitted } from "./git/changes.ts";
import { hashFiles } from "./git/objects.ts";
import { identityOf } from "./merge/files.ts";
import { underEntries } from "./paths.ts";
import { keyOf, loadChanges, type SharedFolder } from "./shared-folder.ts";

/** This many deletions outside Inkwell look like an accident. So do two, if they empty a folder. */
const MANY = 5;

/** One path per line, so that `git restore --pathspec-from-file` can read it. */
const heldList = ({ clone }: SharedFolder) => join(clone.stateFolder, "held-deletions");

/**
 * The deletions to leave uncommitted, because a moved folder or an unmounted drive looks the same as a bulk
 * delete. A deletion that was held once stays held, even when only a few remain.
 */
export async function deletionsToHold(
  shared: SharedFolder,
  deleted: Uncommitted[],
  present: Uncommitted[],
): Promise<Uncommitted[]> {
  const byHand = withoutForgotten(shared, deleted);
  const vanished = byHand.length ? await withoutMovedOrPurged(shared, byHand, present) : [];
  const list = heldList(shared);
  const before = new Set(existsSync(list) ? readFileSync(list, "utf8").split("\n") : []);
  const held = isBulk(shared, vanished, present) ? vanished : vanished.filter(({ path }) => before.has(path));
  if (held.length) writeFileSync(list, held.map(({ path }) => `${path}\n`).join(""));
  else removePath(list, { force: true });
  return held;
}

export function heldDeletionsText(shared: SharedFolder, held: Uncommitted[]): string {
  const restore = `git --literal-pathspecs restore --source=HEAD --staged --worktree --pathspec-from-file='${relative(shared.clone.path, heldList(shared))}'`;
  return `${plural(held.length, "entry was", "entries were")} deleted outside Inkwell, which is not shared; run "${restore}" in ${shared.clone.path}, or commit the deletion yourself.`;
}

function isBulk(shared: SharedFolder, vanished: Uncommitted[], present: Uncommitted[]): boolean {
  if (vanished.length === 0 || vanished.length >= MANY) return vanished.length > 0;
  const added = new Set(present.flatMap(({ path, committed }) => (committed ? [] : keyOf(shared, path))));
  const left = shared.knowledge.files
    .scan()
    .flatMap(({ key }) =>
      isMarkdown(key) && rootOf(key).name === shared.name && !added.has(key) ? [key] : [],
    )
    .toArray();
  const isEmptied = (folder: string) => !left.some((key) => key.startsWith(folder));
  const byFolder = Map.groupBy(vanished, ({ path }) => `${posix.dirname(keyOf(shared, path))}/`);
  return left.length === 0 || [...byFolder].some(([folder, files]) => files.length > 1 && isEmptied(folder));
}

function withoutForgotten(shared: SharedFolder, deleted: Uncommitted[]): Uncommitted[] {
  const undecided = new Map(deleted.map((file) => [keyOf(shared, file.path), file]));
  const forgotten = new Set<Uncommitted>();
  for (const { action, key } of deleted.length ? shared.knowledge.history.changes() : []) {
    const file = undecided.get(key);
    if (file && action === "deleted") forgotten.add(file);
    undecided.delete(key);
    if (undecided.size === 0) break;
  }
  return deleted.filter((file) => !forgotten.has(file));
}

/** A file was moved if a newly added file has its id or its bytes, and purged if its id is retired. */
async function withoutMovedOrPurged(
  shared: SharedFolder,
  deleted: Uncommitted[],
  present: Uncommitted[],
): Promise<Uncommitted[]> {
  const { clone, knowledge } = shared;
  await knowledge.refresh();
  const added = present.filter(({ committed }) => !committed);
  const oids = new Set(await hashFiles(clone, added));
  const changed = deleted.filter(({ committed }) => !oids.has(committed?.oid ?? ""));
  const ids = new Set(
    added.flatMap(({ path }) => knowledge.reread({ key: keyOf(shared, path) })?.claim ?? []),
  );
  const { entries } = await loadChanges(
    clone,
    changed.map(({ path, committed }) => ({ path, before: committed })),
  );
  const explained = new Set<string>();
  for (const { path, bytes } of entries) {
    const id = bytes.before && identityOf({ path: underEntries(path), bytes: bytes.before });
    if (id && (ids.has(id) || knowledge.catalog.identity.isRetired(id))) explained.add(path);
  }
  return changed.filter(({ path }) => !explained.has(path));
}
