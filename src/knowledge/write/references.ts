import { utimesSync } from "node:fs";
import { isBug, messageOf } from "../../base/errors.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, hasLastingId } from "../catalog/index.ts";
import type { ChangeNote, Transaction } from "../files/index.ts";
import type { Knowledge } from "../knowledge.ts";

// A file without an `id` has one derived from its path, so moving it would break references to it.

/** Whether any entry names this id, in a link or as its project. */
export function isReferenced(catalog: Catalog, id: string): boolean {
  return catalog.find("linkName", id).length > 0 || catalog.find("partOf", id).length > 0;
}

/** Writes its id into each file that `from` refers to by id and that does not hold it yet. */
export async function stampReferenced(knowledge: Knowledge, transaction: Transaction, from: Entry) {
  const linked = from.links.flatMap(({ kind, target }) => (kind === "id" ? target : []));
  for (const id of new Set([
    ...linked,
    ...from.part_of,
    ...Object.keys({ ...from.checked, ...from.distinct }),
    from.superseded_by,
  ])) {
    const target = knowledge.catalog.get(id);
    if (!target || hasLastingId(target) || rootOf(target.key).isReadOnly) continue;
    const obstacle = await stampId(knowledge, transaction, target).catch((error) =>
      isBug(error) ? Promise.reject(error) : messageOf(error),
    );
    if (obstacle)
      transaction.warnings.push(`The reference to ${target.key} breaks if that file is moved: ${obstacle}`);
  }
}

/** Returns why the id cannot be written, if it cannot. */
async function stampId(
  knowledge: Knowledge,
  transaction: Transaction,
  entry: Entry,
): Promise<string | undefined> {
  const bytes = transaction.render(entry, { fields: {} });
  if (bytes.equals(transaction.read(entry))) return "its metadata is another tool's, and cannot take an id.";
  await putKeepingDate(knowledge, transaction, entry, bytes, { action: "identified" });
  return undefined;
}

/** Writes a bookkeeping change and restores the mtime, which is the date of an entry that states none. */
export async function putKeepingDate(
  knowledge: Knowledge,
  transaction: Transaction,
  entry: Entry,
  bytes: Buffer,
  note: ChangeNote,
): Promise<Entry> {
  const written = await transaction.put(entry.key, bytes, note, entry);
  await transaction.tidy("keep the file's time", async () => {
    utimesSync(knowledge.files.pathOf(entry.key), new Date(), new Date(entry.modified));
  });
  return knowledge.reread(written) ?? written;
}
