import { differInAlternative, labelsDiffer, numbersDiffer, swapsRoles } from "./contrast.ts";
import type { Likeness } from "./likeness.ts";
import type { Profile } from "./profile.ts";

/** The Dice coefficient of two sets. */
function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return (2 * shared) / (a.size + b.size) || 0;
}

/** A stemmer keeps "convert" and "conversion" apart, and a rewording often swaps such words. */
function prefixes(stems: Set<string>): Set<string> {
  return new Set(stems.values().map((stem) => (/\d/.test(stem) ? stem : stem.slice(0, 6))));
}

function bigrams(words: string[]): Set<string> {
  return new Set(words.length < 2 ? words : words.slice(1).map((word, i) => `${words[i]} ${word}`));
}

/** The overlap of stems that a duplicate needs: lower when the embeddings are closer. */
function overlapNeeded(meaning: number, likeTitle: boolean): number {
  if (meaning >= 0.9) return meaning >= 1 ? 0.5 : 0.6;
  return likeTitle ? 0.7 : 0.8;
}

/** A quick test that every pair passes which `duplicateScore` accepts by its words alone. */
export function mayBeDuplicate({ containment }: Likeness): boolean {
  return containment >= 0.7;
}

/**
 * For two texts that are alike: a score up to 1 if one repeats the other, else nothing. `meaning` never decides
 * alone, because "list untracked files" and "delete untracked files" have close embeddings.
 */
export function duplicateScore(a: Profile, b: Profile, meaning = 0): number | undefined {
  if (differInAlternative(a, b)) return undefined;
  const sharedOrder = overlap(bigrams(a.bodyWords), bigrams(b.bodyWords));
  // A few words, such as "Yes." or "See above", can be true of any number of things.
  const saysLittle = Math.min(a.bodyWords.length, b.bodyWords.length) < 4;
  if (sharedOrder === 1 && !saysLittle) return 1;
  // "Sprint 12" and "Sprint 13" name two things, however alike their text.
  if (labelsDiffer(a.titleWords, b.titleWords)) return undefined;
  // If the embeddings match and the wording differs throughout, a new word is probably a synonym.
  const reworded = meaning >= 1 && sharedOrder < 0.5;
  if (!reworded && a.hasSubjectBeyond(b.stems) && b.hasSubjectBeyond(a.stems)) return undefined;
  const shared = overlap(prefixes(a.stems), prefixes(b.stems));
  const sharedBody = overlap(a.bodyStems, b.bodyStems);
  if (sharedBody >= 0.9 && swapsRoles(a.bodyWords, b.bodyWords)) return undefined;

  // With a similar title, a different number is an update of the same fact, which should supersede it.
  const likeTitle = overlap(a.titleStems, b.titleStems) >= 0.5;
  if (!likeTitle && (saysLittle || numbersDiffer(a.bodyWords, b.bodyWords))) return undefined;
  const isDuplicate =
    sharedOrder >= 0.85 ||
    (likeTitle && sharedBody >= 0.8) ||
    (!saysLittle && shared >= overlapNeeded(meaning, likeTitle));
  return isDuplicate
    ? Math.min(1, Math.max((sharedBody + sharedOrder) / 2, shared, meaning * 0.85))
    : undefined;
}
