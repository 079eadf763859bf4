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

/** The `subjectScore` from which an entry may correct another. */
export const CORRECTION = {
  /** Below it, a pair needs a further sign. */
  byLikenessAlone: 0.65,
  ofSuccessor: 0.72,
  /** Of an entry of the same type that its writer has only just stored. */
  inOneGo: 0.88,
};

export const MOST_ASKED = 2;
export const LINKS = { most: 2, leastScore: 0.65 };

/**
 * A score if two entries speak of the same narrow subject, or come within `margin` of that, else 0. Whether one
 * contradicts the other or adds to it is for an agent to say: no small model can tell.
 */
export function subjectScore(likeness: Likeness, margin = 0): number {
  const { words, titles, names, meaning = SUBJECT.neutralMeaning } = likeness;
  const { weights, leastScore, leastWords } = SUBJECT;
  const score =
    weights.words * words + weights.titles * titles + weights.names * names + weights.meaning * meaning;
  return words >= leastWords - margin && score >= leastScore - margin ? score : 0;
}

/** A score up to 1 if a link between two entries is worth suggesting, else 0. */
export function linkScore({ words = 0, meaning = 2 * words }: Partial<Likeness>): number {
  return meaning >= LINKS.leastScore ? Math.min(1, meaning) : 0;
}

export function canPair(catalog: Catalog, entry: Entry): boolean {
  return !catalog.isHub(entry) && isCurrent(catalog, entry);
}

/** For two entries on one subject: whether it is an open question if the newer replaces the older. */
export function isOpenPair(catalog: Catalog, older: Entry, newer: Entry): boolean {
  // Only the user replaces a rule.
  if (older.inkwell_pinned) return false;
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
