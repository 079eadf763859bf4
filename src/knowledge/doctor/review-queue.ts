import { clip } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";
import { cardOf, newestFirst, originalOf, overwritten, withWhatChanged } from "../read/index.ts";
import { examine } from "./examine.ts";
import { withPath } from "./kinds.ts";
import { otherFilesOf } from "./other-files.ts";

export const LISTED = 50;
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

/** The stale entries, then those whose code has changed. Sync conflicts make an entry stale too, but have a list of their own. */
export async function staleEntries(knowledge: Knowledge, caller: Caller) {
  const { catalog } = knowledge;
  const doubts = await knowledge.doubts.among(() => true, caller);
  const stale = doubts.inDoubt.filter((entry) => doubts.staleOf(entry) && !originalOf(catalog, entry));
  const changed = doubts.inDoubt.filter(
    (entry) => doubts.of(entry, "changed").length && !doubts.staleOf(entry),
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
    total: stale.length + changed.length,
    entries,
    ...doubts.counts,
    checks_code: knowledge.checkouts.checkerFor(caller) !== undefined,
  };
}

/** Pairs on one subject, of which the newer may correct the older. */
export async function unsettledPairs({ catalog, pairs }: Knowledge) {
  const current = [...catalog.all().filter((entry) => isCurrent(catalog, entry))];
  const found = (await pairs.among(newestFirst(current))).filter(([older]) => !rootOf(older.key).isReadOnly);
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
