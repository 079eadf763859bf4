// When Inkwell speaks of a likeness: what makes a pair (`may_replace`, `newer`), and what a suggested link.

import { hasAnchors, REPOSITORY_KEY } from "../../entry/anchors.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import { ancestryOf, hubsOf } from "../projects/index.ts";
import type { Likeness } from "./likeness.ts";
import { isSettled } from "./settled.ts";

/** The saved pairs depend on these numbers, and are found again when one changes. */
export const SUBJECT = {
  weights: { words: 1, titles: 0.15, names: 0.1, meaning: 0.5 },
  /** What counts as `meaning` without vectors. */
  neutralMeaning: 0.52,
  leastScore: 0.525,
  /** With fewer words in common, nothing else can make up for it. */
  leastWords: 0.08,
};

export const MOST_ASKED = 2;
export const LINKS = { most: 4, leastScore: 0.45 };

/**
 * A score if two entries speak of the same narrow subject, else 0. Whether one contradicts the other or adds to it is
 * for an agent to say: no small model can tell.
 */
export function subjectScore({ words, titles, names, meaning = SUBJECT.neutralMeaning }: Likeness): number {
  const { weights, leastScore, leastWords } = SUBJECT;
  const score =
    weights.words * words + weights.titles * titles + weights.names * names + weights.meaning * meaning;
  return words >= leastWords && score >= leastScore ? score : 0;
}

/** A score up to 1 if a link between two entries is worth suggesting, else 0. */
export function linkScore({ words = 0, meaning = 1.5 * words }: Partial<Likeness>): number {
  return meaning >= LINKS.leastScore ? Math.min(1, meaning) : 0;
}

export function canPair(catalog: Catalog, entry: Entry): boolean {
  return !catalog.isHub(entry) && isCurrent(catalog, entry);
}

/** For two entries on one subject: whether it is an open question if the newer replaces the older. */
export function isOpenPair(catalog: Catalog, older: Entry, newer: Entry): boolean {
  // ADRs say so themselves if one replaces another.
  if (older.isAdr && newer.isAdr) return false;
  // A file of rules touches many subjects, and any edit renews its date, so it corrects no one entry.
  if (rootOf(newer.key).isReadOnly && (!newer.isAdr || rootOf(older.key).isReadOnly)) return false;
  return (
    canPair(catalog, older) &&
    canPair(catalog, newer) &&
    shareProject(catalog, older, newer) &&
    !isSettled(catalog, older, newer)
  );
}

/** They are of one project, or of a project and its parent, or one is of none. */
function shareProject(catalog: Catalog, a: Entry, b: Entry): boolean {
  const [hubsA, hubsB] = [hubsOf(catalog, a), hubsOf(catalog, b)];
  const isBelow = (lower: Entry[], upper: Entry[]) =>
    lower.some((hub) => ancestryOf(catalog, hub).some((above) => upper.includes(above)));
  if (hubsA.length && hubsB.length) return isBelow(hubsA, hubsB) || isBelow(hubsB, hubsA);
  // An entry of no project is still about the repository whose code it names.
  const [first, second] = [a, b].map(({ anchors }) => hasAnchors(anchors) && anchors?.[REPOSITORY_KEY]);
  return !first || !second || first === second;
}
