// Pages of one manual share most of their words without repeating or correcting each other. So two facts are
// listed on their likeness alone, and other pages need a further sign.

import { fold, words } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { areTranslations, isFact, isIndexPage, isTemplate, proseWords } from "./page-kinds.ts";
import type { Profile } from "./profile.ts";

type ProfileOf = (entry: Entry) => Profile;

const CHANGE_IN_TITLE =
  /\b(?:now|no longer|any ?more|(?:moved|changed|switched|renamed) (?:to|from)|correction)\b/i;
const CHANGE_IN_TEXT =
  /\b(?:we (?:now(?! have)|no longer|(?:have )?(?:moved|switched|changed|replaced|dropped|migrated))|(?:is|are) now|(?:has|have) moved|as of today)\b|^\W{0,4}(?:correction|update)\W{0,2}:/im;
const OPENING_CHARACTERS = 300;
/** In words. A shorter page may consist mostly of the boilerplate that its whole manual shares. */
const LONG_ENOUGH = { same: 80, alike: 200 };

const titleWords = ({ title }: Entry) => words(title.replace(/ copy(?: \d+)?$| \(\d+\)$/i, ""));
const codeLanguage = ({ body }: Entry) => /^```(\w+)/m.exec(body)?.[1];
const areApart = (a: Entry, b: Entry) => isTemplate(a) || isTemplate(b) || areTranslations(a, b);

/** The share of the longer title that the other has too. */
function titleOverlap({ titleStems: a }: Profile, { titleStems: b }: Profile): number {
  return a.intersection(b).size / Math.max(a.size, b.size) || 0;
}

/** For two entries on one subject. */
export function mayBeCorrection(a: Entry, b: Entry, profileOf: ProfileOf): boolean {
  if (areApart(a, b)) return false;
  if (isFact(a) && isFact(b)) return true;
  const tellsOfChange = ({ title, body }: Entry) =>
    CHANGE_IN_TITLE.test(title) || CHANGE_IN_TEXT.test(body.slice(0, OPENING_CHARACTERS));
  // One title may head the same how-to for Go and for Ruby.
  const languages = new Set([a, b].flatMap((entry) => codeLanguage(entry) ?? []));
  if (fold(a.title) === fold(b.title)) return !isIndexPage(a) && languages.size < 2;
  if (!tellsOfChange(a) && !tellsOfChange(b)) return false;
  return titleOverlap(profileOf(a), profileOf(b)) > (isFact(a) || isFact(b) ? 0 : 0.3);
}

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
