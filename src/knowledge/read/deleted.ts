import { posix } from "node:path";
import { clip, fold } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { normaliseId } from "../../entry/fields.ts";
import { parseFile } from "../../entry/parse.ts";
import type { ChangeRecord } from "../../store/change-log.ts";
import { rootOf } from "../../store/root.ts";
import type { Knowledge } from "../knowledge.ts";

const SHOWN_CHARACTERS = 300;

/** The last change to each entry that is gone, newest first. A file that is on another branch is not gone. */
export function deletions(knowledge: Knowledge): ChangeRecord[] {
  return lastChangesOfMissing(knowledge).filter((change) => {
    const { action, key } = change;
    if (action === "deleted" || overwriterOf(knowledge, change)) return true;
    return !(action === "shared" || rootOf(key).isRepository || knowledge.files.read(key));
  });
}

function overwriterOf({ catalog }: Knowledge, lost: ChangeRecord): Entry | undefined {
  const file = catalog.byKey.get(lost.key);
  return file && hasOverwritten(file, lost) ? file : undefined;
}

/** The entries whose files were emptied or overwritten by hand, and so have lost their ids. */
export function overwritten(knowledge: Knowledge): { lost: ChangeRecord; file: Entry }[] {
  return lastChangesOfMissing(knowledge).flatMap((lost) => {
    const file = overwriterOf(knowledge, lost);
    return file ? { lost, file } : [];
  });
}

/** Whether the file at a missing entry's path is what became of that entry, going by the entry's `last` change. */
export function hasOverwritten(file: Entry, last: ChangeRecord | undefined): boolean {
  return !file.declaresId && last?.action !== "deleted";
}

function lastChangesOfMissing({ catalog, history }: Knowledge): ChangeRecord[] {
  const last = new Map<string, ChangeRecord>();
  for (const change of history.changes())
    if (!last.has(change.id) && !catalog.get(change.id)) last.set(change.id, change);
  return [...last.values()];
}

/** The latest of them with this id, title or file name. */
export function deletionNamed(among: ChangeRecord[], reference: string): ChangeRecord | undefined {
  const nameOf = (path: string) => fold(posix.basename(path, ".md"));
  const [id, title, name] = [normaliseId(reference), fold(reference), nameOf(reference)];
  return (
    among.find((change) => change.id === id || fold(change.title) === title) ??
    among.find(({ key }) => nameOf(key) === name)
  );
}

function describeDeletion(knowledge: Knowledge, change: ChangeRecord) {
  const { id, title, version, action, source, date } = change;
  const copy = knowledge.history.copyOf(id, version);
  const file = overwriterOf(knowledge, change);
  return {
    id,
    title,
    version,
    /** None if the file was removed outside Inkwell. */
    deleted: action === "deleted" ? { source, date } : undefined,
    /** What its file holds now. A restore takes that into the entry's history. */
    overwritten_by: file && { id: file.id, version: file.version },
    /** None if history has no copy. */
    text: copy && clip(parseFile(copy.read()).body, SHOWN_CHARACTERS),
  };
}

export function deletedEntries(knowledge: Knowledge, limit: number, typed = "") {
  const all = deletions(knowledge).filter(({ title }) => fold(title).includes(fold(typed)));
  return {
    total: all.length,
    entries: all.slice(0, limit).map((change) => describeDeletion(knowledge, change)),
  };
}

/** Null unless `reference` names a deleted entry, or is the id of the file that overwrote one. */
export function deletedEntry(knowledge: Knowledge, reference: string) {
  const all = deletions(knowledge);
  const change =
    all.find((lost) => overwriterOf(knowledge, lost)?.id === reference) ?? deletionNamed(all, reference);
  return change ? describeDeletion(knowledge, change) : null;
}
