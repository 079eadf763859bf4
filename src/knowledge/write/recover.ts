import { InkwellError, invalid } from "../../base/errors.ts";
import { fold } from "../../base/text.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { mergeEntry } from "../../entry/merge/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { renderChange } from "../../entry/render.ts";
import { pathInRoot, Root, rootOf } from "../../store/root.ts";
import { matchEntries, resolveEntry } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, checkedProjectOf } from "../projects/index.ts";
import { DISCARDED, type LostWrite } from "../roots/index.ts";
import { noteOf } from "./amend.ts";
import type { WriteContext } from "./context.ts";
import { whereStored } from "./destination.ts";

/** The lost writes that `name` (an id, its start or a title) means; all of them without a name. */
async function lostWritesNamed(knowledge: Knowledge, name: string | undefined, caller: Caller) {
  await knowledge.refresh();
  const all = await knowledge.lostWrites.find(checkedProjectOf(caller)?.checkout);
  return all.filter(
    ({ id, change }) =>
      !name || (name.length >= 4 && id.startsWith(name)) || fold(change.title) === fold(name),
  );
}

/** Brings back what git removed before it was committed or, with `discard`, stops reporting it. */
export async function recover(
  knowledge: Knowledge,
  request: { entry_id?: string; discard?: boolean },
  caller: Caller,
) {
  if (!checkedProjectOf(caller)?.checkout && !knowledge.memory)
    throw invalid("There is no git checkout here; run recover in one of that repository's, without --url.");
  await knowledge.rescan();
  const lost = await lostWritesNamed(knowledge, request.entry_id, caller);
  if (request.entry_id && lost.length === 0)
    throw new InkwellError("not_found", "No such entry was lost; run recover without one, or use history.");
  return knowledge.write(async (transaction) => {
    const writing = { knowledge, transaction, caller, reason: "It was gone before it was committed" };
    const recovered: Entry[] = [];
    for (const write of lost.toReversed()) {
      const entry = request.discard ? undefined : await bringBack(writing, write);
      if (entry) recovered.push(entry);
      if (entry?.key !== write.change.key || entry.version !== write.change.version)
        await knowledge.history.record({
          ...write.change,
          previous: undefined,
          date: new Date().toISOString(),
          ...noteOf(writing, DISCARDED),
        });
    }
    return {
      recovered: recovered.map((entry) => ({
        ...named(entry),
        stored: whereStored(knowledge, entry) ?? "private",
      })),
      discarded: request.discard ? lost.map(({ id, change }) => ({ id, title: change.title })) : [],
    };
  });
}

/** For an undo: history alone does not reach an entry of a removed worktree, or of a `.inkwell/` that is gone. */
export async function recoverIfLost(knowledge: Knowledge, name: string, caller: Caller) {
  const [lost, other] = await lostWritesNamed(knowledge, name, caller);
  if (!lost || other || matchEntries(knowledge.catalog, name).length > 0) return undefined;
  if (rootOf(lost.change.key) === knowledge.memory?.folder.entriesRoot) return undefined;
  await recover(knowledge, { entry_id: lost.id }, caller);
  const entry = resolveEntry(knowledge.catalog, lost.id);
  return { ...named(entry), action: "restored", size: Buffer.byteLength(entry.body), version: entry.version };
}

/** It goes to this checkout's `.inkwell/`, or to the user's own store if there is none. It overwrites no newer text. */
function bringBack(writing: WriteContext, { id, change, bytes, base }: LostWrite): Promise<Entry> {
  const { knowledge, transaction } = writing;
  const { catalog, files, memory } = knowledge;
  const note = noteOf(writing, "restored");
  const known = catalog.get(id);
  const merged = known && rootOf(known.key).isRepository && mergeEntry(base, bytes, transaction.read(known));
  if (merged && merged.clashes.length === 0) return transaction.put(known.key, merged.bytes, note, known);
  const path = pathInRoot(change.key);
  if (known) {
    const fields = { id: crypto.randomUUID(), title: `${change.title} (recovered)`, supersedes: "" };
    const copy = renderChange(parseFile(bytes), path, { fields, isCopy: true }).bytes;
    return transaction.put(transaction.keyFor(fields.title, fields.id), copy, note);
  }
  const root = memory?.isWritable ? memory.folder.entriesRoot : Root.OWN;
  // The log is a file that anyone can edit, so its path is checked.
  const isFree = !/(?:^|[\\/])\./.test(path) && !files.read(root.keyOf(path));
  return transaction.put(isFree ? root.keyOf(path) : transaction.keyFor(change.title, id, root), bytes, note);
}
