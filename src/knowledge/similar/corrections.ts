// Whether one of two entries on a subject may correct the other. Most such entries only stand side by side, so their
// likeness is seldom reason enough. `may_replace`, `newer` and `doctor` all go by this rule.

import { fold } from "../../base/text.ts";
import { DEFAULT_TYPE, type Entry } from "../../entry/entry.ts";
import { nameOtherSymbols } from "./contrast.ts";
import { areApart, isFact, isFiled, isIndexPage } from "./page-kinds.ts";
import { type ProfileOf, type Text, titleOverlap } from "./profile.ts";
import { CORRECTION } from "./rules.ts";

const CHANGE_IN_TITLE =
  /\b(?:now|no longer|any ?more|(?:moved|changed|switched|renamed) (?:to|from)|correction)\b/i;
const CHANGE_IN_TEXT =
  /\b(?:we (?:now(?! have)|no longer|(?:have )?(?:moved|switched|changed|replaced|dropped|migrated))|(?:is|are) now|(?:has|have) moved|as of today)\b|^\W{0,4}(?:correction|update)\W{0,2}:/im;
/** A manual says this of many things in passing. In a short note it is the point. */
const ENDED = /\b(?:no longer|any ?more)\b/i;
const OPENING_CHARACTERS = 300;

const openingOf = ({ body }: Text) => body.slice(0, OPENING_CHARACTERS);
const codeLanguage = ({ body }: Entry) => /^```(\w+)/m.exec(body)?.[1];
const pageTellsOfChange = (text: Text) =>
  CHANGE_IN_TITLE.test(text.title) || CHANGE_IN_TEXT.test(openingOf(text));

export function tellsOfChange(fact: Text): boolean {
  return pageTellsOfChange(fact) || ENDED.test(openingOf(fact));
}

/** `score` is their `subjectScore`. */
export function mayBeCorrection(older: Entry, newer: Entry, score: number, profileOf: ProfileOf): boolean {
  // Its writer has said which entry it corrects.
  if (newer.supersedes && score < CORRECTION.ofSuccessor) return false;
  const mayBe =
    isFiled(newer) || (isFact(older) && isFact(newer))
      ? factMayCorrect(older, newer, score)
      : pageMayCorrect(older, newer, profileOf);
  return mayBe && !areApart(older, newer);
}

function factMayCorrect(older: Entry, newer: Entry, score: number): boolean {
  // Between undated files, which one is the newer is a guess.
  if (tellsOfChange(newer) || (!isFiled(older) && tellsOfChange(older))) return true;
  if (nameOtherSymbols(older, newer)) return false;
  const isOfOneKind = older.type === newer.type && newer.type !== DEFAULT_TYPE;
  return score >= CORRECTION.byLikenessAlone || (isOfOneKind && !quoteOtherFiles(older, newer));
}

function quoteOtherFiles({ evidence: a = [] }: Entry, { evidence: b = [] }: Entry): boolean {
  return a.length > 0 && b.length > 0 && !a.some(({ file }) => b.some((other) => other.file === file));
}

/** The pages of one manual share most of their words, so their likeness counts for nothing. */
function pageMayCorrect(a: Entry, b: Entry, profileOf: ProfileOf): boolean {
  if (fold(a.title) === fold(b.title)) {
    // One title may head the same how-to for Go and for Ruby.
    const languages = new Set([a, b].flatMap((entry) => codeLanguage(entry) ?? []));
    return !isIndexPage(a) && languages.size < 2;
  }
  if (!pageTellsOfChange(a) && !pageTellsOfChange(b)) return false;
  return titleOverlap(profileOf(a), profileOf(b)) > (isFact(a) || isFact(b) ? 0 : 0.3);
}
