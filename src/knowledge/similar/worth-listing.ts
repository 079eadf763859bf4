// Pages of one manual share most of their words without repeating or correcting each other. So two facts are
// listed on their likeness alone, and other pages need a further sign.

import { fold, words } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { bodyOf } from "../../search/document.ts";
import { contentWords, stems } from "./likeness.ts";
import { areTranslations, isFact, isIndexPage, isTemplate, proseWords } from "./page-kinds.ts";

const CHANGE_IN_TITLE =
  /\b(?:now|no longer|any ?more|(?:moved|changed|switched|renamed) (?:to|from)|correction)\b/i;
const CHANGE_IN_TEXT =
  /\b(?:we (?:now(?! have)|no longer|(?:have )?(?:moved|switched|changed|replaced|dropped|migrated))|(?:is|are) now|(?:has|have) moved|as of today)\b|^\W{0,4}(?:correction|update)\W{0,2}:/im;
const OPENING_CHARACTERS = 300;
/** With fewer words, a page may be little but its manual's form. */
const LONG_ENOUGH = { same: 80, alike: 200 };

const titleWords = ({ title }: Entry) => words(title.replace(/ copy(?: \d+)?$| \(\d+\)$/i, ""));
const titleStems = (entry: Entry) => new Set(stems(titleWords(entry)));
const codeLanguage = ({ body }: Entry) => /^```(\w+)/m.exec(body)?.[1];
const areApart = (a: Entry, b: Entry) => isTemplate(a) || isTemplate(b) || areTranslations(a, b);

/** The share of the longer title that the other has too. */
function titleOverlap(a: Entry, b: Entry): number {
  const [first, second] = [titleStems(a), titleStems(b)];
  return first.intersection(second).size / Math.max(first.size, second.size) || 0;
}

/** For two entries on one subject. */
export function mayBeCorrection(a: Entry, b: Entry): boolean {
  if (areApart(a, b)) return false;
  if (isFact(a) && isFact(b)) return true;
  const tellsOfChange = ({ title, body }: Entry) =>
    CHANGE_IN_TITLE.test(title) || CHANGE_IN_TEXT.test(body.slice(0, OPENING_CHARACTERS));
  // One title may head the same how-to for Go and for Ruby.
  const languages = new Set([a, b].flatMap((entry) => codeLanguage(entry) ?? []));
  if (fold(a.title) === fold(b.title)) return !isIndexPage(a) && languages.size < 2;
  const isNear = titleOverlap(a, b) > (isFact(a) || isFact(b) ? 0 : 0.3);
  return isNear && (tellsOfChange(a) || tellsOfChange(b));
}

/** For two entries in nearly the same words. */
export function mayBeCopy(a: Entry, b: Entry): boolean {
  if (areApart(a, b)) return false;
  if (isFact(a) && isFact(b)) return true;
  const [prose, overlap] = [proseWords(a), titleOverlap(a, b)];
  if (prose.length === 0) return false;
  // `c` and `c++` have the same words.
  const name = (entry: Entry) => [...titleWords(entry), entry.title.match(/[+#]/g)].join();
  if (name(a) === name(b)) return true;
  const [first, second] = [contentWords(bodyOf(a)), contentWords(bodyOf(b))];
  if (first.join() === second.join()) return prose.length >= LONG_ENOUGH.same || a.body.includes("```");
  // Titles that share a part, as "Aura theme" and "ITS theme" do, name the pages of a series.
  return (
    prose.length >= LONG_ENOUGH.alike &&
    overlap === 0 &&
    !namesOwnSubject(a, second) &&
    !namesOwnSubject(b, first)
  );
}

function namesOwnSubject(entry: Entry, otherWords: string[]): boolean {
  const own = new Set(stems(contentWords(bodyOf(entry))));
  return !titleStems(entry)
    .intersection(own)
    .isSubsetOf(new Set(stems(otherWords)));
}
