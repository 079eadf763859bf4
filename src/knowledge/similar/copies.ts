// Pages of one manual share most of their words without repeating each other. So two facts are listed as copies on
// their likeness alone, and other pages need a further sign.

import { words } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { areApart, isFact, proseWords } from "./page-kinds.ts";
import { type ProfileOf, titleOverlap } from "./profile.ts";

/** In words. A shorter page may consist mostly of the boilerplate that its whole manual shares. */
const LONG_ENOUGH = { same: 80, alike: 200 };

const titleWords = ({ title }: Entry) => words(title.replace(/ copy(?: \d+)?$| \(\d+\)$/i, ""));

/** For two entries in nearly the same words. */
export function mayBeCopy(a: Entry, b: Entry, profileOf: ProfileOf): boolean {
  if (areApart(a, b)) return false;
  if (isFact(a) && isFact(b)) return true;
  const prose = proseWords(a);
  if (prose.length === 0) return false;
  // `c` and `c++` have the same words.
  const name = (entry: Entry) => [...titleWords(entry), entry.title.match(/[+#]/g)].join();
  if (name(a) === name(b)) return true;
  const [first, second] = [profileOf(a), profileOf(b)];
  if (first.bodyWords.join() === second.bodyWords.join())
    return prose.length >= LONG_ENOUGH.same || a.body.includes("```");
  // Titles that share a part, as "Aura theme" and "ITS theme" do, name the pages of a series.
  return (
    prose.length >= LONG_ENOUGH.alike &&
    titleOverlap(first, second) === 0 &&
    !first.hasSubjectBeyond(second.bodyStems) &&
    !second.hasSubjectBeyond(first.bodyStems)
  );
}
