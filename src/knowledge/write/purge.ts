import { existsSync, readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { ioError, isError } from "../../base/errors.ts";
import { isDerivedId } from "../../base/hash.ts";
import { removePath } from "../../base/held-files.ts";
import { fold } from "../../base/text.ts";
import { decode } from "../../entry/encoding.ts";
import { normaliseId } from "../../entry/fields.ts";
import { rootOf, shownPathOf } from "../../store/root.ts";
import type { Catalog } from "../catalog/index.ts";
import { hashOfTitle, saveSnapshot, type Transaction } from "../files/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { hasReusedId, lastKeyOf, overwritten, resolveEverStored } from "../read/index.ts";

/** The id to purge for `reference`. If an unrelated file has inherited that id, it gets a new one first. */
export async function idToPurge(
  knowledge: Knowledge,
  transaction: Transaction,
  reference: string,
): Promise<string> {
  const { catalog } = knowledge;
  let id: string;
  try {
    id = resolveEverStored(knowledge, reference);
  } catch (error) {
    if (!isError(error, "not_found")) throw error;
    const departed = departedId(catalog, reference);
    if (departed) return departed;
    const elsewhere = knowledge.history.idInOtherCheckouts(normaliseId(reference));
    if (elsewhere) {
      transaction.warnings.push(
        "It belongs to a checkout that is not this one; a file that is still there stays.",
      );
      return elsewhere;
    }
    // It may be a note deleted by hand too long ago to be in `departed`, whose text is still in the index.
    await transaction.tidy("clear the index", () => eraseFromIndex(knowledge));
    throw error;
  }
  const entry = catalog.get(id);
  if (!entry || !hasReusedId(knowledge, entry)) return id;
  await transaction.retireId(id, entry.declaresId ? entry : undefined);
  const ownId = catalog.byKey.get(entry.key)?.id ?? id;
  if (ownId === id) throw ioError(`Nothing was purged. ${transaction.warnings.join(" ")}`);
  if (fold(reference) === fold(entry.title)) return ownId;
  transaction.warnings.push(
    `${entry.key} is another note that had come by this id, and stays; to erase it too, purge ${ownId}.`,
  );
  return id;
}

/** A file whose id was overwritten has history under two ids. It may be another note by now, so only one is purged. */
export function warnOfLostId(knowledge: Knowledge, { warnings }: Transaction, id: string): void {
  for (const { lost, file } of overwritten(knowledge)) {
    if (id === file.id)
      warnings.push(
        `The file was "${lost.title}" until it lost its id; to erase those versions too, purge ${lost.id}.`,
      );
    else if (id === lost.id)
      warnings.push(`${shownPathOf(file)} has lost this id, and stays; to erase it too, purge ${file.id}.`);
  }
}

/** An entry that was deleted by hand, and that Inkwell had only read. */
function departedId(catalog: Catalog, reference: string): string | undefined {
  const [start, title] = [normaliseId(reference), hashOfTitle(reference)];
  const found = [...catalog.departed].findLast(
    ([id, { titleHash }]) =>
      !catalog.get(id) &&
      (id === start || titleHash === title || (start.length >= 4 && id.startsWith(start))),
  );
  return found?.[0];
}

/** Erases a deleted entry from the index, the logs and history. */
export async function eraseTraces(knowledge: Knowledge, transaction: Transaction, id: string): Promise<void> {
  const { catalog, history, usage } = knowledge;
  catalog.departed.delete(id);
  // Retired so that a second purge cannot hit a new file at its path, and sync knows the deletion is deliberate.
  if (isDerivedId(id) || !rootOf(lastKeyOf(knowledge, id) ?? "").isPrivate) await transaction.retireId(id);
  await transaction.tidy("erase it from the index, so delete index/", () => eraseFromIndex(knowledge));
  const texts = new Set(history.allCopiesOf(id).map(({ read }) => decode(read()).text));
  await usage.erase(id, [...texts]);
  // History goes last: rerunning an interrupted purge needs it.
  await history.erase(id);
}

async function eraseFromIndex({ options, catalog, search, pairs }: Knowledge): Promise<void> {
  const { layout, backend, embedder } = options;
  // Unused index files, of another backend or an older version, would keep the text, so they are deleted.
  const isInUse = (path: string) =>
    `${layout.index}${sep}`.startsWith(path + sep) ||
    (embedder && path.startsWith(join(layout.allIndexes, "vectors.db"))) ||
    (backend.name === "sqlite" && path.startsWith(join(layout.index, "inkwell.db")));
  try {
    await search.update();
    await pairs.index.open();
  } finally {
    // Other worktrees' indexes go too.
    for (const folder of new Set([layout.allIndexes, dirname(layout.index), layout.index])) {
      if (!folder.startsWith(layout.allIndexes) || !existsSync(folder)) continue;
      for (const path of readdirSync(folder).map((name) => join(folder, name)))
        if (!isInUse(path)) removePath(path, { recursive: true, force: true });
    }
  }
  saveSnapshot(layout, catalog);
  await search.eraseRemoved();
  await pairs.index.save();
}
