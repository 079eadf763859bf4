import { invalid, toolError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { adrSuccessorOf, type Catalog, predecessorsOf, successorOf } from "../catalog/index.ts";
import { watchDependents } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { noteOf, type Outcome } from "./amend.ts";
import { fieldsForLinks } from "./chain-place.ts";
import type { WriteContext } from "./context.ts";
import { relink } from "./forget.ts";
import { putKeepingDate, stampReferenced } from "./references.ts";

// A replacement is a supersede between two entries that both exist. Only the old file records it, in
// `superseded_by`. That is how an undo knows not to delete the successor.

const quoted = ({ title }: Pick<Entry, "title">) => `"${clip(title, 80)}"`;

/** The successor need not be written yet. */
export function refuseReplacement(
  catalog: Catalog,
  old: Entry,
  successor: Pick<Entry, "id" | "key" | "title" | "type">,
): void {
  if (old.id === successor.id)
    throw toolError("invalid", "An entry cannot replace itself", "pass the other one's id");
  const [from, to] = [rootOf(old.key), rootOf(successor.key)];
  if (!from.isPrivate && from !== to)
    throw toolError(
      "invalid",
      `${quoted(old)} is shared through ${from.label} and ${quoted(successor)} is not, so your team would be left with neither`,
      "correct the shared entry with remember, entry_id and supersede",
    );
  if (catalog.isHub(old) !== catalog.isHub(successor as Entry))
    throw invalid("A project's hub and an ordinary entry cannot replace each other; link them instead.");
}

/** Since only a current entry can become a successor, no chain can turn into a cycle. */
export function refuseRetired(catalog: Catalog, entry: Entry): void {
  const successor = successorOf(catalog, entry);
  if (successor)
    throw toolError(
      "invalid",
      `${quoted(entry)} is superseded by ${successor.id}`,
      "use that entry, or undo that with history",
    );
  if (entry.deprecated) throw invalid(`${quoted(entry)} is deprecated; confirm it first if it holds.`);
}

/** Returns the old entry as it is now, and the entries that this made stale. */
export async function replace(writing: WriteContext, old: Entry, successor: Entry, action = "replaced") {
  const { knowledge, transaction, caller } = writing;
  const nowStale = watchDependents(knowledge.catalog, old, caller.project);
  const fields = fieldsForLinks(knowledge.catalog, old, { superseded_by: successor.id });
  const bytes = transaction.render(old, { fields });
  const entry = await putKeepingDate(knowledge, transaction, old, bytes, noteOf(writing, action));
  await stampReferenced(knowledge, transaction, { ...entry, links: [], part_of: [], checked: {} });
  return { entry, nowStale: nowStale() };
}

export interface Replacing extends WriteContext {
  /** The entries in `replaces`. */
  replaced: Entry[];
}

/** Runs once their successor is written, so a failure leaves them current, and is reported. */
export async function retire(writing: Replacing, outcome: Outcome, action: string): Promise<Outcome> {
  const nowStale = [...(outcome.nowStale ?? [])];
  for (const old of writing.replaced) {
    await writing.transaction.tidy(`retire ${old.id}`, async () => {
      const current = writing.knowledge.catalog.get(old.id) ?? old;
      nowStale.push(...(await replace(writing, current, outcome.entry, action)).nowStale);
    });
  }
  const isOnlyChange = outcome.action === "unchanged" && writing.replaced.length > 0;
  return { ...outcome, nowStale: [...new Set(nowStale)], ...(isOnlyChange && { action: "updated" }) };
}

/** The entries that an undo on `entry` makes current again: itself if it was replaced, else those it replaced last. */
export function lastReplacements({ catalog, history }: Knowledge, entry: Entry): Entry[] {
  const successor = successorOf(catalog, entry);
  if (successor && successor === adrSuccessorOf(catalog, entry)) return [];
  if (successor)
    return successor.supersedes !== entry.id || predecessorsOf(catalog, successor).length > 1 ? [entry] : [];
  const replaced = predecessorsOf(catalog, entry).filter(({ id }) => id !== entry.supersedes);
  if (replaced.length === 0) return [];
  const since = new Set<string>();
  for (const { id, action } of history.changes()) {
    if (id === entry.id && action !== "identified") break;
    if (action !== "superseded") since.add(id);
  }
  return replaced.filter(({ id }) => since.has(id));
}

export async function unlink(writing: WriteContext, old: Entry): Promise<void> {
  const { catalog } = writing.knowledge;
  const successor = successorOf(catalog, old);
  if (successor?.supersedes === old.id) await relink(writing, successor, { supersedes: "" });
  await relink(writing, old, { superseded_by: "" });
}
