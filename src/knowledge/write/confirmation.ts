// Writing, undoing and clearing the files of `store/confirmations.ts`.

import { invalid } from "../../base/errors.ts";
import type { Entry } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import type { Confirmations, Records } from "../../store/confirmations.ts";
import { DurableWriter } from "../../store/durable.ts";
import { realPath } from "../../store/real-path.ts";
import { rootOf } from "../../store/root.ts";
import { writtenIdOf } from "../catalog/index.ts";
import type { ChangeNote } from "../files/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { confirmedIdOf } from "../roots/index.ts";
import type { WriteContext } from "./context.ts";

const idOf = (entry: Entry) => confirmedIdOf(writtenIdOf(entry), entry.key);
const durableWriterOf = ({ options }: Knowledge) => new DurableWriter(options.layout.state);

/** None for an entry that is not in the repository, and is confirmed in its own file. */
export function confirmationsOf({ memory }: Knowledge, { key }: Entry): Confirmations | undefined {
  return rootOf(key).isRepository ? memory?.confirmations : undefined;
}

export async function writeConfirmation(
  { knowledge, transaction }: WriteContext,
  confirmations: Confirmations,
  entry: Entry,
  renewed: Records,
  note: ChangeNote,
): Promise<Entry> {
  const { folder } = confirmations;
  if (realPath(folder) !== folder)
    throw invalid(`${folder} is a symlink, which could lead anywhere; remove it.`);
  const bytes = transaction.read(entry);
  const file = confirmations.render(idOf(entry), parseFile(bytes).fields, entry, renewed);
  await durableWriterOf(knowledge).write(file.path, file.bytes);
  await transaction.recordBeside(entry, bytes, note);
  await knowledge.refresh();
  return knowledge.catalog.byKey.get(entry.key) ?? entry;
}

/** If the entry's last change was such a confirmation, removes it and returns the entry as it then is. */
export async function undoConfirmation(
  { knowledge, transaction }: WriteContext,
  entry: Entry,
  note: ChangeNote,
): Promise<Entry | undefined> {
  const [last] = knowledge.history.changes(entry.id);
  const path = confirmationsOf(knowledge, entry)?.pathsOf(idOf(entry)).at(-1);
  if (
    !path ||
    last?.action !== "confirmed" ||
    last.version !== entry.version ||
    last.previous !== entry.version
  )
    return undefined;
  await durableWriterOf(knowledge).remove(path, () => {});
  await transaction.recordBeside(entry, transaction.read(entry), note);
  await knowledge.refresh();
  return knowledge.catalog.byKey.get(entry.key);
}

/** Deletes an entry's confirmations, once an edit has copied them into its file or that is gone. */
export async function dropConfirmations(
  { knowledge, transaction }: WriteContext,
  entry: Entry,
): Promise<void> {
  for (const path of confirmationsOf(knowledge, entry)?.pathsOf(idOf(entry)) ?? [])
    await transaction.tidy("remove its earlier confirmations", () =>
      durableWriterOf(knowledge).remove(path, () => {}),
    );
}
