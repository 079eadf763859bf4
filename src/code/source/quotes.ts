// Finds a quotation in a file, however either is formatted.

import { escapeRegExp } from "../../base/text.ts";
import { columnAt } from "./indentation.ts";
import { edgesOf, type Stretch, shapeOf } from "./quote-shape.ts";
import type { Source } from "./source.ts";
import type { Token } from "./token.ts";
import { tokenise, tokensBetween } from "./tokens.ts";

export interface QuotePlace {
  start: number;
  end: number;
  isComment: boolean;
  /** See `shapeOf`. */
  shape: string;
}

/** A token of the file, and the one of the quote that it stands for. */
type Pair = [own: Token, quoted: Token];

const MOST_PLACES = 50;
const FILES_KEPT = 4;
const PROSE_WORDS = 4;

/** The places in the code come first. Code that is only left in a comment has none. */
export function placesOfQuote(source: Source, quote: string): QuotePlace[] {
  return source.cached("quote places", quote, () => {
    const quoted = tokenise(source.path, quote);
    const code = withoutComments(quoted);
    // Most files and versions fail this test, and need not be split into tokens.
    if (!hasLettersOf(quoted, source.text) && !(code.length > 0 && hasLettersOf(code, source.code)))
      return [];
    const file = tokensOfFile(source);
    // A fragment may seem to have a comment where it has the rest of a string, so it is also tried as it stands.
    const found = [
      ...alignments(file.code, code),
      ...alignments(file.all, quoted).filter(isNotCommentedOut),
    ].filter((pairs) => isIndentedAlike(pairs, quote));
    const places = found.flatMap((pairs) => {
      const stretch = stretchOf(pairs, file.code);
      if (stretch && !endsAlike(pairs, code, stretch, source)) return [];
      const [start, end] = [(pairs[0] as Pair)[0].start, (pairs.at(-1) as Pair)[0].end];
      return { start, end, isComment: !stretch, shape: shapeOf(stretch, source) };
    });
    const isFirst = (place: QuotePlace, i: number) =>
      places.findIndex(({ start, end }) => start < place.end && place.start < end) === i;
    return places.filter(isFirst).sort((a, b) => Number(a.isComment) - Number(b.isComment));
  });
}

/** Whether the text has arrived in the file. A comment on it does not count, and a longer name with it in does. */
export function hasText(source: Source, text: string): boolean {
  const isComment = withoutComments(tokenise(source.path, text)).length === 0;
  if (placesOfQuote(source, text).some((place) => isComment || !place.isComment)) return true;
  const literal = escapeRegExp(text);
  const [before, after] = [
    /^\p{Lu}/u.test(text) ? "\\p{Lu}" : "[\\p{L}\\d]",
    /\p{Lu}$/u.test(text) ? "[\\p{L}\\d]" : "[\\p{Ll}\\d]",
  ];
  return /^\w.*\w$/.test(text) && new RegExp(`(?<!${before})${literal}(?!${after})`, "u").test(source.code);
}

function hasLettersOf(tokens: Token[], text: string): boolean {
  const runs = tokens.flatMap((token) => token.text.match(/[a-z]+/gi) ?? []);
  return new RegExp(runs.join("[^a-z]+"), "i").test(text);
}

const withoutComments = (tokens: Token[]) => tokens.filter(({ within }) => within !== "comment");

/** Tokens take many times the memory of their text, so they are not kept with the source. */
const recent = new Map<Source, { all: Token[]; code: Token[] }>();

function tokensOfFile(source: Source) {
  const all = recent.get(source)?.all ?? tokensBetween(source, 0, source.text.length);
  const tokens = recent.get(source) ?? { all, code: withoutComments(all) };
  recent.delete(source);
  recent.set(source, tokens);
  if (recent.size > FILES_KEPT) recent.delete(recent.keys().next().value as Source);
  return tokens;
}

/** Each run of the file's tokens that equals the quote's, once layout is passed over on both sides. */
function alignments(file: Token[], quote: Token[]): Pair[][] {
  const firstNeeded = quote.findIndex(({ isLayout }) => !isLayout);
  const found: Pair[][] = [];
  for (let at = 0; firstNeeded >= 0 && at < file.length && found.length < MOST_PLACES; at++) {
    for (let from = 0; from <= firstNeeded; from++) {
      const pairs = isSame(file[at], quote[from]) && alignFrom(file, quote, at, from);
      if (!pairs) continue;
      found.push(pairs);
      at = file.indexOf((pairs.at(-1) as Pair)[0], at);
      break;
    }
  }
  return found;
}

/** A depth-first search: at each step two tokens pair up, or one that is layout is skipped. */
function alignFrom(file: Token[], quote: Token[], at: number, from: number): Pair[] | undefined {
  const pairs: Pair[] = [[file[at] as Token, quote[from] as Token]];
  const choices = [{ i: at + 1, j: from + 1, count: 1 }];
  const tried = new Set<number>();
  for (let choice = choices.pop(); choice; choice = choices.pop()) {
    let { i, j } = choice;
    pairs.length = choice.count;
    for (; j < quote.length; i++, j++) {
      const [own, quoted, state] = [file[i], quote[j] as Token, (i - at) * quote.length + j];
      if (tried.has(state)) break;
      tried.add(state);
      if (own?.isLayout) choices.push({ i: i + 1, j, count: pairs.length });
      if (quoted.isLayout) choices.push({ i, j: j + 1, count: pairs.length });
      const followsLayout = own?.isLayout || file[i - 1]?.isLayout || quote[j - 1]?.isLayout;
      if (!own || !isSame(own, quoted) || !(followsLayout || isSpacedAlike(own, quoted))) break;
      pairs.push([own, quoted]);
    }
    if (j === quote.length) return pairs;
  }
  return undefined;
}

function isSame(own?: Token, quoted?: Token): boolean {
  return (
    own?.text === quoted?.text || Boolean(own?.isQuoteMark && (quoted?.text === '"' || quoted?.text === "'"))
  );
}

/** Only the file can tell whether a space is inside a string. */
function isSpacedAlike({ spacing, space }: Token, quoted: Token): boolean {
  if (!spacing || space === quoted.space) return true;
  return (
    space !== "" && quoted.space !== "" && (spacing === "present" || [space, quoted.space].includes("\n"))
  );
}

/** What is in a comment of the file must be in one of the quote too, or else read as a sentence. */
function isNotCommentedOut(pairs: Pair[]): boolean {
  const stray = pairs.flatMap(([own, quoted]) =>
    own.within === "comment" && quoted.within !== "comment" ? quoted : [],
  );
  const words = stray.filter(({ text }) => /^\p{L}/u.test(text));
  const hasCode = stray.some(({ text, space }, i) => /[={}]/.test(text) || (text === "(" && i > 0 && !space));
  return stray.length === 0 || (!hasCode && words.length >= Math.max(PROSE_WORDS, stray.length / 2));
}

/** In Python and YAML the quote's lines must nest as the file's do. Its first line has often lost its indentation. */
function isIndentedAlike(pairs: Pair[], quote: string): boolean {
  const lines = pairs.flatMap(([{ indent }, { space, start }]) => {
    const isKnown = space === "\n" || (space !== "" && space.length === start);
    return indent !== undefined && isKnown ? { own: indent, quoted: columnAt(quote, start) } : [];
  });
  const isFlat = !/\n[ \t]/.test(quote);
  return (
    isFlat ||
    lines.every((a) => lines.every((b) => Math.sign(a.own - b.own) === Math.sign(a.quoted - b.quoted)))
  );
}

/** The code that the pairs cover; none if they are all in a comment. */
function stretchOf(pairs: Pair[], code: Token[]): Stretch | undefined {
  const own = pairs.flatMap(([token]) => (token.within === "comment" || token.isLayout ? [] : token));
  return own[0] && { code, first: code.indexOf(own[0]), last: code.indexOf(own.at(-1) as Token) };
}

/** `size = 5;` is not in `size = 5 * 60;`, although its semicolon is layout. */
function endsAlike(pairs: Pair[], quote: Token[], stretch: Stretch, source: Source): boolean {
  const [before, after] = edgesOf(stretch, source);
  const isSkipped = (token?: Token) =>
    token?.isLayout && !pairs.some(([, { start }]) => start === token.start);
  return !(before && isSkipped(quote[0])) && !(after && isSkipped(quote.at(-1)));
}
