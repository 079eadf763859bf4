// How far each entry can be trusted. The counts and their lists both come from here, so they agree.
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import type { CheckedView } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, checkedProjectOf, currentHub } from "../projects/index.ts";
import { isPinned } from "../roots/index.ts";
import { originalOf } from "./conflicts.ts";
import { filterFor } from "./filters.ts";

/** `broken` is a pinned rule that the code no longer follows. `unchecked` is all that is not known to hold or to fail. */
export const TRUST = ["verified", "unchecked", "doubt", "broken"] as const;
export type Trust = (typeof TRUST)[number];

export const isBrokenRule = (knowledge: Knowledge, doubts: CheckedView, entry: Entry) =>
  doubts.isAtOddsWithCode(entry) && isPinned(knowledge, entry);

function faultOf(knowledge: Knowledge, doubts: CheckedView, entry: Entry): Trust | undefined {
  if (isBrokenRule(knowledge, doubts, entry)) return "broken";
  return doubts.staleOf(entry) || doubts.of(entry, "changed").length > 0 ? "doubt" : undefined;
}

/** The notes that pass the test, by trust. A project's hub states no fact, and is left out. */
export async function byTrust(knowledge: Knowledge, accepts: (entry: Entry) => boolean, caller: Caller) {
  const { catalog } = knowledge;
  const doubts = await knowledge.doubts.among(accepts, caller);
  const notes = [...catalog.all().filter((entry) => accepts(entry) && !catalog.isHub(entry))];
  const faults = new Map(doubts.inDoubt.map((entry) => [entry, faultOf(knowledge, doubts, entry)]));
  const marks = await doubts.marksOf(notes.filter((entry) => doubts.hasWholeEvidence(entry)));
  const groups = Object.groupBy(
    notes,
    (entry) => faults.get(entry) ?? (marks.get(entry)?.verified ? "verified" : "unchecked"),
  );
  return { groups, notes, doubts };
}

/** The counts for a project: by default that of the checkout, or else for the whole store. */
export async function trustSummary(knowledge: Knowledge, project: string | undefined, caller: Caller) {
  const { catalog } = knowledge;
  const own = currentHub(catalog, checkedProjectOf(caller));
  const id = project ?? own?.id;
  const { groups, notes, doubts } = await byTrust(
    knowledge,
    filterFor(catalog, { part_of: id ? [id] : [] }),
    caller,
  );
  const hub = catalog.get(id);
  const hasCheckout = knowledge.checkouts.checkerFor(caller) !== undefined;
  return {
    project: id ? { id, title: hub?.title ?? id } : undefined,
    counts: Object.fromEntries(TRUST.map((trust) => [trust, groups[trust]?.length ?? 0])) as Record<
      Trust,
      number
    >,
    ...doubts.counts,
    checks_code: hasCheckout,
    /** Nothing has been stored for the checkout yet. */
    is_new: hasCheckout && id === own?.id && (!own || notes.every(({ key }) => rootOf(key).isReadOnly)),
  };
}

/** The whole store's entries in doubt, and its broken rules. Sync conflicts make an entry stale too, but have a list of their own. */
export async function markedEntries(knowledge: Knowledge, caller: Caller) {
  const doubts = await knowledge.doubts.among(() => true, caller);
  const { doubt = [], broken = [] } = Object.groupBy(
    doubts.inDoubt.filter((entry) => !originalOf(knowledge.catalog, entry)),
    (entry) => faultOf(knowledge, doubts, entry) ?? "none",
  );
  return { doubt, broken, doubts };
}
