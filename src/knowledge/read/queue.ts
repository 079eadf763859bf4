// The entries that wait for an agent's review, with all that it needs to settle them without opening a file.
import { shortened } from "../../base/shorten.ts";
import { sparse } from "../../base/sparse.ts";
import { clip } from "../../base/text.ts";
import { countTokens } from "../../base/tokens.ts";
import { hasAnchors } from "../../entry/anchors.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { usedBy } from "../../store/usage.ts";
import type { CheckedView } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, currentHub, projectScope } from "../projects/index.ts";
import { isPinned } from "../roots/index.ts";
import { newestFirst } from "./relations.ts";
import { withWhatChanged } from "./what-changed.ts";

export const QUEUES = ["marked", "unverified"] as const;

/** Clients cut a longer reply. */
const PAGE_TOKENS = 7800;
const AT_ONCE = 6;
const NOT_ABOUT_CODE = ["preference", "idea", "reference"];
const CONTENT_CHARACTERS = 2000;
const DETAIL_TOKENS = 1200;

/** `marked` are stale, or their code has changed. `unverified` are unmarked, and rest on code without whole evidence. */
export async function queueOf(
  knowledge: Knowledge,
  queue: (typeof QUEUES)[number],
  accepts: (entry: Entry) => boolean,
  caller: Caller,
): Promise<{ entries: Entry[]; doubts: CheckedView }> {
  const { catalog } = knowledge;
  const inScope = caller.project ? projectScope(catalog, currentHub(catalog, caller.project)) : () => true;
  const doubts = await knowledge.doubts.among(accepts, caller, { isPatient: true });
  const isMarked = (entry: Entry) => Boolean(doubts.staleOf(entry)) || doubts.of(entry, "changed").length > 0;
  // Many of a project's entries describe its code in plain words, and are checked by nothing else.
  const mayRestOnCode = (entry: Entry) =>
    hasAnchors(entry.anchors) ||
    entry.evidence ||
    (entry.part_of.length > 0 && !catalog.isHub(entry) && !NOT_ABOUT_CODE.includes(entry.type));
  const lacksEvidence = (entry: Entry) =>
    mayRestOnCode(entry) &&
    !rootOf(entry.key).isReadOnly &&
    accepts(entry) &&
    inScope(entry) &&
    doubts.of(entry).length === 0 &&
    !doubts.hasWholeEvidence(entry);
  const found =
    queue === "marked" ? doubts.inDoubt.filter(isMarked) : [...catalog.all().filter(lacksEvidence)];
  // Only the user settles a pinned entry.
  const entries = found.filter((entry) => caller.lacksTools || !isPinned(knowledge, entry));
  const uses = await usesOf(knowledge);
  return {
    entries: newestFirst(entries).sort((a, b) => (uses.get(b.id) ?? 0) - (uses.get(a.id) ?? 0)),
    doubts,
  };
}

/** How often each entry was recalled, ever, and found or delivered, for as long as those events are kept. */
async function usesOf({ usage }: Knowledge): Promise<Map<string, number>> {
  const uses = new Map([...(await usage.recallCounts())].map(([id, { count }]) => [id, count]));
  for (const event of await usage.since(0))
    for (const id of event.kind === "search" || event.kind === "delivery" ? usedBy(event) : [])
      uses.set(id, (uses.get(id) ?? 0) + 1);
  return uses;
}

/** The first rows that fit one reply, each with what `recall` would tell of its text and its code. */
export async function rowsForReview<Row extends object>(
  knowledge: Knowledge,
  entries: Entry[],
  rowOf: (entry: Entry) => Row,
  caller: Caller,
) {
  const rows = [];
  let tokens = 0;
  // Details take git's time, so they are not fetched far beyond the page.
  for (let at = 0; at < entries.length; at += AT_ONCE) {
    const some = entries.slice(at, at + AT_ONCE);
    const detailsOf = await detailsForReview(knowledge, some, caller);
    for (const entry of some) {
      const row = { ...rowOf(entry), ...detailsOf(entry) };
      tokens += countTokens(JSON.stringify(row));
      if (tokens > PAGE_TOKENS && rows.length > 0) return rows;
      rows.push(row);
    }
  }
  return rows;
}

async function detailsForReview(knowledge: Knowledge, entries: Entry[], caller: Caller) {
  const doubts = await knowledge.doubts.about(entries, caller, { isDetailed: true, isPatient: true });
  const commits = await knowledge.doubts.commitsSince(entries, caller, { isPatient: true });
  return (entry: Entry) => {
    const stale = doubts.staleOf(entry);
    const details = sparse({
      stale: stale && {
        ...stale,
        because: stale.because.map((cause) => withWhatChanged(knowledge, entry, cause)),
      },
      code_changes: doubts.of(entry, "changed").map(({ finding }) => finding),
      // A broken quote is in `code_changes` already.
      evidence: doubts.evidenceOf(entry)?.filter(({ state }) => state !== "changed"),
      commits_since: commits?.get(entry.id),
    });
    const text = entry.searchBody ?? entry.body;
    const content = clip(text, CONTENT_CHARACTERS);
    return {
      content,
      ...sparse({ truncated: content !== entry.body }),
      ...shortened(details, DETAIL_TOKENS),
    };
  };
}
