import type { Entry } from "../../entry/entry.ts";
import { type Catalog, claimedSuccessors, isCurrent, latestOf } from "../catalog/index.ts";
import { CONFLICT_LINK } from "../doubts/index.ts";
import { resolveLink } from "../link-graph.ts";

/** Two entries of which one should stay. */
export interface SyncConflict {
  /** With `edit`, `other` is the conflict copy. */
  kind: "edit" | "successors";
  kept: Entry;
  other: Entry;
}

/** The entry that a conflict copy lost to, or that entry's latest successor. */
export function originalOf(catalog: Catalog, copy: Entry): Entry | undefined {
  const link = copy.links.find(({ type }) => type === CONFLICT_LINK);
  const rival = link && resolveLink(catalog, copy, link);
  return rival && latestOf(catalog, rival);
}

export function syncConflicts(catalog: Catalog): SyncConflict[] {
  const conflicts = catalog.all().flatMap((entry): SyncConflict[] => {
    const original = isCurrent(catalog, entry) && originalOf(catalog, entry);
    if (original) return [{ kind: "edit", kept: original, other: entry }];
    if (!entry.superseded_by && catalog.find("supersedes", entry.id).length < 2) return [];
    const heads = new Set(claimedSuccessors(catalog, entry).map((branch) => latestOf(catalog, branch)));
    const live = [...heads].filter((head) => !head.deprecated);
    // Two people may each have chosen the other one.
    const [kept, ...others] = live.length
      ? live
      : [...heads].filter((head) => head.deprecationCode === "not_chosen");
    return kept ? others.map((other) => ({ kind: "successors", kept, other })) : [];
  });
  return [...conflicts];
}
