// Tells ordinary words from code that is spelt the same, by the words around them.
import { termsOf } from "./terms.ts";

const DETERMINER = /\b(?:an?|the|this|these|those|each|every|any|some|many|no|our|your|my|their|its) $/i;
const BEFORE_ADJECTIVE = /\b(?:is|are|was|were|be|been|stays?|becomes?) $/;
const KIND_OF_CODE =
  /^ (?:setting|option|flag|key|field|header|constant|variable|env|value|class|enum|type|table|script|target|job|step|rule|package|library|module|dependency|crate|gem|plugin|version|v?\d)/;
const EMPHASIS = /^(?:NEVER|ALWAYS|MUST|NOTE|TODO|IMPORTANT|WARNING)$/;

/**
 * For a word without backticks: "a moment", "the API", "is read-only" and "NOT" are English, while "the moment package"
 * is code.
 */
export function isPlainLanguage(word: string, text: string, index: number): boolean {
  if (!/^(?:[A-Z]+|[A-Z]?[a-z]+(?:-[a-z]+)*)$/.test(word)) return false;
  const [before, after] = [
    text.slice(Math.max(0, index - 12), index),
    text.slice(index + word.length, index + word.length + 12),
  ];
  if (KIND_OF_CODE.test(after)) return false;
  const isEmphasis = /^[A-Z]{3,}$/.test(word) && (EMPHASIS.test(word) || termsOf(word).size === 0);
  return isEmphasis || DETERMINER.test(before) || (word.includes("-") && BEFORE_ADJECTIVE.test(before));
}

/** Whether the text has the package's name as a word, and not as ordinary language. */
export function namesPackage(text: string, name: string): boolean {
  if (!text.includes(name)) return false;
  // A name with a hyphen that a manifest has is no chance.
  return text
    .matchAll(/[@\w](?:[\w./-]*\w)?/g)
    .some(
      ({ 0: word, index }) => word === name && (name.includes("-") || !isPlainLanguage(word, text, index)),
    );
}
