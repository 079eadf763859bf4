import { diffArrays } from "diff";
import { type Mention, termsOf } from "../mentions/index.ts";
import {
  codeOf,
  type Excerpt,
  excerptsOf,
  meaningAt,
  meaningOf,
  Role,
  type Source,
  tokenise,
} from "../source/index.ts";
import { substanceOf } from "./substance.ts";

/** A note is taken to speak of all of its main subject if that has at most this many tokens: some ten lines. */
const SHORT_SUBJECT = 60;
/** The same for anything else that it names: a setting, or a function of one line. */
const SHORT_OTHER = 15;
/** One word of the note may come or go by chance. */
const TERMS_THAT_MATTER = 2;
const LONGEST_SWAP = 2;
const MOST_HELPERS = 20;
/** What only groups or separates. It adds nothing to the size of code, and a note that gives code often leaves it out. */
const GROUPING = /^(?:["'`,;(){}]|\s+|<(?:in|de)dent>)$/;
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
  const [exactOld, exactNow] = [substanceOf(before), substanceOf(after)];
  if (before.role === Role.refers || exactOld.join("\n") === exactNow.join("\n")) return false;
  const [old, now] = [ungrouped(exactOld), ungrouped(exactNow)];
  const isDefinition = before.role >= Role.assigns;
  if (isDefinition && old.length <= (isSubject ? SHORT_SUBJECT : SHORT_OTHER)) return true;
  // Whoever changes only parentheses, a separator or an indentation means to change what the code does.
  if (old.join(" ") === now.join(" ")) return withoutBraces(exactOld) !== withoutBraces(exactNow);
  const allNow = [...now, ...helpersOf(after, before)];
  const [wasThere, isThere] = [sequenceTest(old), sequenceTest(allNow)];
  const isLost = (snippet: string[]) => wasThere(snippet) && !isThere(snippet);
  const given = snippets().map((snippet) =>
    ungrouped(meaningOf(tokenise(before.source.path, snippet.replaceAll("`", "")))),
  );
  // A single name that leaves code which the note names in passing says too little.
  const telling = isSubject ? given : given.filter(({ length }) => length > 2);
  if (telling.some(isLost)) return true;
  const oldTerms = termsOf(old.join(" "));
  const newTerms = termsOf(allNow.join(" "));
  const [lost, gained] = [oldTerms.difference(newTerms), newTerms.difference(oldTerms)];
  const comesOrGoes = Math.max(lost.intersection(terms).size, gained.intersection(terms).size);
  return (isSubject && comesOrGoes >= TERMS_THAT_MATTER) || hasSwap(old, now, terms);
}

const ungrouped = (meaning: string[]) => meaning.filter((text) => !GROUPING.test(text));
/** Linters add and remove those around a single statement. */
const withoutBraces = (meaning: string[]) =>
  meaning.filter((text) => text !== "{" && text !== "}").join("\n");

function sequenceTest(tokens: string[]): (part: string[]) => boolean {
  const joined = `\n${tokens.join("\n")}\n`;
  return (part) => joined.includes(`\n${part.join("\n")}\n`);
}

/** Whether the file has the excerpt's code, wherever and however it is laid out. */
export function isAnywhereIn(source: Source, excerpt: Excerpt): boolean {
  const test = source.cached("meaning", "", () =>
    sequenceTest(meaningAt({ source, start: 0, end: source.text.length, role: Role.uses })),
  );
  return test(meaningAt(excerpt));
}

/** The tokens of the file's functions that one version calls and the other does not. Code moves into those. */
function helpersOf(version: Excerpt, other: Excerpt): string[] {
  const calledIn = (excerpt: Excerpt) => new Set(codeOf(excerpt).match(/(?<![\w$])[\w$]+(?=\()/g));
  return [...calledIn(version).difference(calledIn(other))].slice(0, MOST_HELPERS).flatMap((ref) => {
    const helper = excerptsOf(version.source, { ref, kind: "name" }).find(
      ({ role }) => role === Role.declares,
    );
    return helper ? ungrouped(substanceOf(helper)) : [];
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
