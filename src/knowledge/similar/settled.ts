// Whether someone has seen two entries together, and let both stand.

import { shortHash } from "../../base/hash.ts";
import { type Entry, fingerprint } from "../../entry/entry.ts";
import { type Catalog, isCurrent, lineageOf } from "../catalog/index.ts";
import { linksOut } from "../link-graph.ts";
import type { Text } from "./profile.ts";

export function textFingerprint({ title, body }: Text): string {
  return fingerprint(`${title}\n${body}`);
}

/** What `distinct` stores. It holds until either text changes. */
export function pairFingerprint(a: Text, b: Text): string {
  return shortHash([a, b].map(textFingerprint).sort().join());
}

/**
 * The verdict is on two texts, so it passes to whichever entries hold them now, as after a supersede. Only a copy
 * beside the entry that was named is not covered.
 */
export function areDistinct(catalog: Catalog, a: Entry, b: Entry): boolean {
  const marks = [...marksOn(catalog, a, b), ...marksOn(catalog, b, a)];
  return marks.length > 0 && marks.includes(pairFingerprint(a, b));
}

function marksOn(catalog: Catalog, holder: Entry, other: Entry): string[] {
  const hasPredecessor = holder.supersedes || catalog.find("supersededBy", holder.id).length > 0;
  if (!holder.distinct && !hasPredecessor) return [];
  return lineageOf(catalog, holder)
    .flatMap(({ distinct = {} }) => Object.entries(distinct))
    .flatMap(([id, mark]) => {
      const named = catalog.get(id);
      return named && named !== other && isCurrent(catalog, named) ? [] : mark;
    });
}

/** By `distinct`, or by a link. A link to a superseded entry also counts for a successor with the same text. */
export function isSettled(catalog: Catalog, a: Entry, b: Entry): boolean {
  const isSame = (linked: Entry, to: Entry) =>
    linked === to ||
    (lineageOf(catalog, to).includes(linked) && textFingerprint(linked) === textFingerprint(to));
  const linksTo = (from: Entry, to: Entry) =>
    from.links.length > 0 &&
    linksOut(catalog, from).some(
      ({ entry, link }) => link.type !== "contradicts" && link.edge !== "contradicts" && isSame(entry, to),
    );
  return linksTo(a, b) || linksTo(b, a) || areDistinct(catalog, a, b);
}
