import { clip } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";
import {
  canShare,
  cardOf,
  markedEntries,
  newestFirst,
  overwritten,
  syncConflicts,
  unhelpfulEntries,
  unreviewed,
  withWhatChanged,
} from "../read/index.ts";
import { examine } from "./examine.ts";
import { withPath } from "./kinds.ts";
import { otherFilesOf } from "./other-files.ts";

export const LISTED = 50;
/** They come by the hundred, and cost no check. */
const LISTED_LEARNED = 200;
const SHOWN_CHARACTERS = 20_000;

/** An entry as the reviewer sees it. A verdict applies to that version only. */
export function toReview(catalog: Catalog, entry: Entry) {
  const is_source = rootOf(entry.key).isReadOnly;
  return {
    ...cardOf(catalog, entry),
    version: entry.version,
    is_source,
    content: clip(entry.body, SHOWN_CHARACTERS),
  };
}

/** The stale entries and then those whose code has changed, or else the rules that the code breaks. */
export async function staleEntries(knowledge: Knowledge, which: "doubt" | "broken", caller: Caller) {
  const { catalog } = knowledge;
  const { doubts, [which]: all } = await markedEntries(knowledge, caller);
  const { stale = [], changed = [] } = Object.groupBy(all, (entry) =>
    doubts.staleOf(entry) ? "stale" : "changed",
  );
  const listed = [...newestFirst(stale), ...newestFirst(changed)].slice(0, LISTED);
  const detailed = await knowledge.doubts.about(listed, caller, { isDetailed: true });
  const entries = listed.map((entry) => {
    // Where the details take too long, the causes come without them.
    const best = detailed.of(entry, "gone").length + detailed.of(entry, "changed").length ? detailed : doubts;
    return {
      ...toReview(catalog, entry),
      because: best.staleOf(entry)?.because.map((cause) => withWhatChanged(knowledge, entry, cause)) ?? [],
      needs_reason: best.needsReason(entry),
      code_changes: best.of(entry, "changed").map(({ finding }) => finding),
    };
  });
  return {
    total: all.length,
    entries,
    ...doubts.counts,
    checks_code: knowledge.checkouts.checkerFor(caller) !== undefined,
  };
}

/** The entries that agents learned from the past, and that nobody has looked at. The oldest come first. */
export function learnedEntries(knowledge: Knowledge) {
  const { learned } = unreviewed(knowledge);
  const entries = learned
    .toReversed()
    .slice(0, LISTED_LEARNED)
    .map(({ entry, mark }) => ({
      ...toReview(knowledge.catalog, entry),
      mark,
      source: entry.source,
      commands: entry.commands,
      applies_to: entry.appliesTo,
      can_share: canShare(knowledge, entry),
    }));
  return { total: learned.length, entries };
}

export async function flaggedEntries(knowledge: Knowledge) {
  const flagged = [...(await unhelpfulEntries(knowledge))];
  const entries = flagged
    .slice(0, LISTED)
    .map(([entry, votes]) => ({ ...toReview(knowledge.catalog, entry), ...votes }));
  return { total: flagged.length, entries };
}

/** The length of each review list. Doctor's would take a check of every entry. */
export async function waitingCounts(knowledge: Knowledge, caller: Caller) {
  const { changed, learned } = unreviewed(knowledge);
  const { doubt, broken } = await markedEntries(knowledge, caller);
  return {
    changes: changed.length,
    learned: learned.length,
    stale: doubt.length,
    rules: broken.length,
    pairs: (await openPairs(knowledge)).length,
    unhelpful: (await unhelpfulEntries(knowledge)).size,
    conflicts: syncConflicts(knowledge.catalog).length,
  };
}

async function openPairs({ catalog, pairs }: Knowledge) {
  const current = [...catalog.all().filter((entry) => isCurrent(catalog, entry))];
  return (await pairs.among(newestFirst(current))).filter(([older]) => !rootOf(older.key).isReadOnly);
}

/** Pairs on one subject, of which the newer may correct the older. */
export async function unsettledPairs(knowledge: Knowledge) {
  const { catalog } = knowledge;
  const found = await openPairs(knowledge);
  return {
    total: found.length,
    pairs: found
      .slice(0, LISTED)
      .map(([older, newer]) => ({ older: toReview(catalog, older), newer: toReview(catalog, newer) })),
  };
}

/** What `doctor` finds, each with its entry and its own detail. */
export async function findingsByKind(knowledge: Knowledge, caller: Caller) {
  const { catalog } = knowledge;
  const byKind = Map.groupBy(
    await examine(knowledge, await knowledge.doubts.among(() => true, caller), await otherFilesOf(knowledge)),
    ({ kind }) => kind,
  );
  const lostIds = new Map(overwritten(knowledge).map(({ file, lost }) => [file.id, lost.id]));
  return [...byKind].map(([kind, findings]) => ({
    kind,
    total: findings.length,
    findings: findings.slice(0, LISTED).map((finding) => {
      const { id, detail, pair } = finding;
      const entry = catalog.get(id);
      return {
        detail: entry && kind !== "unreadable_file" ? detail : withPath(finding),
        entry: entry && {
          ...cardOf(catalog, entry),
          version: entry.version,
          is_source: rootOf(entry.key).isReadOnly,
        },
        lost_id: lostIds.get(id),
        other: pair && cardOf(catalog, pair[1]),
      };
    }),
  }));
}
