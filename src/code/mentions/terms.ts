import { stopwords } from "@orama/stopwords/english";

// Words that say nothing about a subject, in English or in code.
const COMMON = new Set([
  ...stopwords,
  ..."def else false function get let new none null return self set str true use var".split(" "),
]);

/** The words of a text or of code in a form that lets the two be compared: `maxRetries` gives `max` and `retr`. */
export function termsOf(text: string): Set<string> {
  const words = text.match(/\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}(?!\p{Ll})|\d{2,}/gu) ?? [];
  const telling = words
    .map((word) => word.toLowerCase())
    .filter((word) => /\d|.../.test(word) && !COMMON.has(word));
  return new Set(telling.map((word) => word.replace(/(?<=...)(?:ies|ied|ing|ed|es|[sye])$/, "")));
}

export function sharedTerms(terms: Set<string>, code: string): number {
  return termsOf(code).intersection(terms).size;
}
