import { stopwords } from "@orama/stopwords/english";
import { memoised } from "../../base/collections.ts";

// Words that say nothing about a subject, in English or in code.
const COMMON = new Set([
  ...stopwords,
  ..."def else false function get let new none null return self set str true use var".split(" "),
]);

/** The words of a text or of code in a form that lets the two be compared: `maxRetries` gives `max` and `retr`. */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  for (const word of text.match(/\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}(?!\p{Ll})|\d{2,}/gu) ?? [])
    terms.add(termOf(word));
  terms.delete("");
  return terms;
}

/** Empty for a word that says nothing. */
const termOf = memoised((word) => {
  const lower = word.toLowerCase();
  return /\d|.../.test(lower) && !COMMON.has(lower)
    ? lower.replace(/(?<=...)(?:ies|ied|ing|ed|es|[sye])$/, "")
    : "";
});

export function sharedTerms(terms: Set<string>, code: string): number {
  return termsOf(code).intersection(terms).size;
}
