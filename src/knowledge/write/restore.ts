import { InkwellError } from "../../base/errors.ts";
import { describeFile, type Entry, idFromPath } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { renderChange } from "../../entry/render.ts";
import { splitKey } from "../../store/entry-files.ts";
import type { Caller } from "../caller.ts";
import { headOf, successorOf } from "../chains.ts";
import type { Knowledge } from "../knowledge.ts";
import { findVersion, lastKeyOf, type Version, versionsOf } from "../read/versions.ts";
import { watchDependents } from "../staleness.ts";
import { noteOf, type Outcome, resultOf, type Writing } from "./amend.ts";
import { relink } from "./forget.ts";
import { supersede } from "./supersede.ts";

/** Writes an earlier version back, byte for byte, as a new change. With none named, it undoes the last change. */
export function restore(
  knowledge: Knowledge,
  id: string,
  wanted: string | undefined,
  caller: Caller,
  others: Version[] = [],
) {
  return knowledge.write(async (transaction) => {
    const known = knowledge.catalog.get(id);
    if (known) transaction.read(known);
    const versions = versionsOf(knowledge, id, others);
    const name = wanted ?? versions.find(({ version }) => version !== known?.version)?.version;
    if (!name)
      throw new InkwellError(
        "not_found",
        "The entry has no earlier version; use forget to undo its creation.",
      );
    const { version, bytes } = await findVersion(versions, name);
    const writing = { knowledge, transaction, caller, reason: `Restored version ${version}` };
    const outcome = known ? await overwrite(writing, known, bytes) : await bringBack(writing, id, bytes);
    return resultOf(writing, outcome, false);
  });
}

async function overwrite(writing: Writing, entry: Entry, bytes: Buffer): Promise<Outcome> {
  const { knowledge, transaction, caller } = writing;
  const { catalog } = knowledge;
  if (successorOf(catalog, entry)) {
    // The past stays as it was: the old fact becomes the newest of its chain.
    const { title, tags, type, part_of, resource = "", body } = describeFile(parseFile(bytes), entry.key);
    return supersede(writing, headOf(catalog, entry), {
      fields: { title, tags, type, part_of, resource },
      body,
      refresh: true,
    });
  }
  const restored = withId(bytes, entry.id, entry.key);
  if (restored.equals(transaction.read(entry))) return { entry, action: "unchanged" };
  const nowStale = watchDependents(catalog, entry, caller.project);
  const written = await transaction.put(entry.key, restored, noteOf(writing, "restored"), entry);
  return { entry: written, action: "restored", nowStale: nowStale() };
}

async function bringBack(writing: Writing, id: string, bytes: Buffer): Promise<Outcome> {
  const { knowledge, transaction } = writing;
  const { catalog, files } = knowledge;
  const last = lastKeyOf(knowledge, id);
  const isFree = last !== undefined && files.covers(last) && !files.read(last);
  const key = isFree ? last : transaction.keyFor(describeFile(parseFile(bytes), last ?? "").title, id);
  const entry = await transaction.put(key, withId(bytes, id, key), noteOf(writing, "restored"));

  // It takes its old place in its chain; if the chain has moved on, before the entry that followed.
  await transaction.tidy("update the rest of its chain", async () => {
    const earlier = catalog.get(entry.supersedes);
    const rival = earlier && catalog.get(earlier.superseded_by);
    const later = catalog.get(entry.superseded_by) ?? (rival === entry ? undefined : rival);
    if (later) await relink(writing, later, { supersedes: id });
    if (earlier) await relink(writing, earlier, { superseded_by: id });
  });
  return { entry, action: "restored" };
}

/** A version from before the id was stamped in keeps its id only at its old path. */
function withId(bytes: Buffer, id: string, key: string): Buffer {
  const { path } = splitKey(key);
  const file = parseFile(bytes);
  const holds = (file.fields.id ?? idFromPath(path)) === id;
  return holds || file.problem ? bytes : renderChange(file, path, { fields: { id } }).bytes;
}
