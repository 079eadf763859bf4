import { diffArrays } from "diff";
import { type Mention, termsOf } from "../mentions/index.ts";
import { codeOf, type Excerpt, excerptsOf, Role, tokensOf } from "../source/index.ts";

/** A note is taken to speak of all of its main subject if that has at most this many tokens: some ten lines. */
const SHORT_SUBJECT = 60;
/** The same for anything else that it names: a setting, or a function of one line. */
const SHORT_OTHER = 15;
/** One word of the note may come or go by chance. */
const TERMS_THAT_MATTER = 2;
const LONGEST_SWAP = 2;
const MOST_HELPERS = 20;
const LITERAL_OR_OPERATOR = /^(?:\d|[^\w$]|true$|false$|and$|or$)/i;

/** Of a note: its words, and the bits of code that it gives. */
export interface Wording {
  terms: Set<string>;
  snippets: () => string[];
}

/**
 * Whether the change from one excerpt to the other touches what a note says. Most edits to a long function do not.
 * `isSubject` tells the note's main subject from what it names in passing.
 */
export function isRelevantChange(
  before: Excerpt,
  after: Excerpt,
  { terms, snippets }: Wording,
  isSubject: boolean,
): boolean {
  const [old, now] = [substanceOf(before), substanceOf(after)];
  if (before.role === Role.refers || old.join(" ") === now.join(" ")) return false;
  const isDefinition = before.role >= Role.assigns;
  if (isDefinition && old.length <= (isSubject ? SHORT_SUBJECT : SHORT_OTHER)) return true;
  const allNow = [...now, ...helpersOf(after, before)];
  const [wasThere, isThere] = [snippetTest(old), snippetTest(allNow)];
  const isLost = (snippet: string) => wasThere(snippet) && !isThere(snippet);
  // A single name that leaves code which the note names in passing says too little.
  const telling = isSubject ? snippets() : snippets().filter((snippet) => tokensOf(snippet).length > 2);
  if (telling.some(isLost)) return true;
  const oldTerms = termsOf([...old, ...helpersOf(before, after)].join(" "));
  const newTerms = termsOf(allNow.join(" "));
  const [lost, gained] = [oldTerms.difference(newTerms), newTerms.difference(oldTerms)];
  const comesOrGoes = Math.max(lost.intersection(terms).size, gained.intersection(terms).size);
  return (isSubject && comesOrGoes >= TERMS_THAT_MATTER) || hasSwap(old, now, terms);
}

/** A test for whether the tokens hold a snippet, whatever its layout. */
export function snippetTest(tokens: string[]): (snippet: string) => boolean {
  const spaced = ` ${tokens.join(" ")} `;
  return (snippet) => spaced.includes(` ${tokensOf(snippet).join(" ")} `);
}

/** The tokens of the file's functions that one version calls and the other does not. Code moves into and out of those. */
function helpersOf(version: Excerpt, other: Excerpt): string[] {
  const calledIn = (excerpt: Excerpt) => new Set(codeOf(excerpt).match(/(?<![\w$])[\w$]+(?=\()/g));
  return [...calledIn(version).difference(calledIn(other))].slice(0, MOST_HELPERS).flatMap((ref) => {
    const helper = excerptsOf(version.source, { ref, kind: "name" }).find(
      ({ role }) => role === Role.declares,
    );
    return helper ? substanceOf(helper) : [];
  });
}

/** Whether a message that the note quotes exactly has kept only its words. Splitting it over strings does not count. */
export function isReworded({ kind, ref }: Mention, before: Excerpt, after: Excerpt): boolean {
  const bare = (text: string) => text.replace(/\b[fr](?=["'])|[\s"'`+\\]/g, "");
  const quotes = (excerpt: Excerpt) => bare(codeOf(excerpt)).includes(bare(ref));
  return kind === "text" && quotes(before) && !excerptsOf(after.source, { kind, ref }).some(quotes);
}

/** Whether a number, an operator or a word of the note was replaced in code that otherwise stayed. */
function hasSwap(old: string[], now: string[], terms: Set<string>): boolean {
  const edits = diffArrays(old, now, { maxEditLength: 2000 }) ?? [];
  return edits.some(({ removed, value }, i) => {
    const [lead, next] = [edits[i - 1], edits[i + 1]];
    if (!removed || !next?.added || Math.max(value.length, next.count) > LONGEST_SWAP) return false;
    if ((lead?.count ?? 0) < Math.min(3, old.length - value.length)) return false;
    const isNamed = (token: string) =>
      !now.includes(token) && termsOf(token).size === 1 && termsOf(token).isSubsetOf(terms);
    return [...value, ...next.value].every((token) => LITERAL_OR_OPERATOR.test(token)) || value.some(isNamed);
  });
}

const TYPE = String.raw`(?:[\w."|? ]|\[(?:[^[\]]|\[(?:[^[\]]|\[[^\]]*\])*\])*\]|<[^<>\n]*>)+`;
const SIGNATURE = /(?:^[\w$]+|\b(?:def|function) +[\w$]*)\s*\((?:[^()]|\([^()]*\))*\)/g;
const PARAMETER_TYPE = new RegExp(String.raw`\??:${TYPE}`, "g");
const OTHER_TYPE = new RegExp(
  String.raw`(?<=\)) *->${TYPE}(?=:)|(?<=\)):${TYPE}(?=\{|=>)|(?<=\w):${TYPE}(?==[^=>])`,
  "g",
);
const VERSION = /[~^<>=]*\d+\.\d+\.\d+[\w.-]*/g;

/** Its tokens without type annotations, `var` or `const`, and version numbers: a note that cares gives the version. */
function substanceOf(excerpt: Excerpt): string[] {
  return excerpt.source.cached("substance", `${excerpt.start} ${excerpt.end}`, () =>
    essentialTokens(excerpt),
  );
}

function essentialTokens(excerpt: Excerpt): string[] {
  const code = codeOf(excerpt);
  const isTyped = /\.(?:pyi?|[cm]?tsx?)$/.test(excerpt.source.path);
  const untyped = isTyped
    ? code.replace(SIGNATURE, (text) => text.replace(PARAMETER_TYPE, "")).replace(OTHER_TYPE, "")
    : code;
  return tokensOf(untyped.replace(VERSION, "").replace(/\b(?:var|let|const)\b/g, ""));
}
