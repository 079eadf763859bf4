import { letterCode, PREFIX_LENGTH, type PrefixFilter } from "./prefix-filter.ts";

const BREAK = 0;
const LOWER = 1;
const UPPER = 2;
// A digit is 3.
/** What joins the parts of a name: `pool_size`, `src/db.ts`. */
const JOINER = 4;
const NON_ASCII = 5;

const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const tests = [/[a-z]/, /[A-Z]/, /\d/, /[_./\\@:+#-]/];
  return tests.findIndex((test) => test.test(String.fromCharCode(code))) + 1;
});

// Only the common separators are known here; `piecesOf` deals with the rest.
function classOf(code: number): number {
  if (code < 128) return ASCII[code] as number;
  const isBreak =
    code === 0xa0 ||
    (code >= 0x2000 && code < 0x2070) ||
    (code >= 0x3000 && code < 0x3003) ||
    code === 0xff0c;
  return isBreak ? BREAK : NON_ASCII;
}

/**
 * Calls `visit` with each word of a text: a plain word, or a name such as `src/db.ts`. With a filter, the
 * words that cannot match are left out, and `skipped` is about how many terms they would have given
 * since the last call. Returns that number for the end of the text.
 */
export function scanWords(
  text: string,
  visit: (word: string, skipped: number) => void,
  filter?: PrefixFilter,
): number {
  let skipped = 0;
  for (let at = 0; at < text.length; at++) {
    const first = classOf(text.charCodeAt(at));
    if (first === BREAK || first === JOINER) continue;
    const start = at;
    let code = 0;
    // Most words are lower-case letters after their first, and end here.
    while (++at < text.length) {
      code = text.charCodeAt(at);
      if (code < 0x61 || code > 0x7a) break;
    }
    const plainEnd = at;
    let end = at;
    for (; at < text.length; at++) {
      code = text.charCodeAt(at);
      const next = classOf(code);
      if (next === BREAK) break;
      // A word does not end in a joiner, except for C++ and C#.
      if (next !== JOINER || ((code === 0x2b || code === 0x23) && at - start < 3)) end = at + 1;
    }
    const isPlain = end === plainEnd && first <= UPPER;
    const terms = !filter
      ? 0
      : isPlain
        ? Number(!mayMatch(text, start, end, end - start, filter))
        : termsSkipped(text, start, end, filter);
    if (terms > 0) skipped += terms;
    else {
      visit(text.slice(start, end), skipped);
      skipped = 0;
    }
  }
  return skipped;
}

/** Tests the characters from `start`, without joiners, as the start of a word of `length`. */
function mayMatch(text: string, start: number, end: number, length: number, filter: PrefixFilter): boolean {
  let prefix = 0;
  let at = start;
  for (let i = 0; i < PREFIX_LENGTH; i++) {
    while (at < end && ASCII[text.charCodeAt(at)] === JOINER) at++;
    prefix = (prefix << 5) | (at < end ? letterCode(text.charCodeAt(at++)) : 0);
    if (i === 1 && !filter.mayStart(prefix)) return false;
  }
  return filter.passes(prefix, length);
}

/** For a name of several parts: 0 if one of them may match, else a term for each part and one for the whole. */
function termsSkipped(text: string, start: number, end: number, filter: PrefixFilter): number {
  let parts = 0;
  for (let at = start, previous = JOINER; at < end; at++) {
    const code = text.charCodeAt(at);
    const kind = classOf(code);
    // Accents are folded, and C++ is spelt out, only when the word is analysed.
    if (kind === NON_ASCII || code === 0x2b || code === 0x23) return 0;
    const startsCamelPart = kind === UPPER && at + 1 < end && ASCII[text.charCodeAt(at + 1)] === LOWER;
    const startsPart =
      kind !== JOINER && (startsCamelPart || (kind !== previous && !(previous === UPPER && kind === LOWER)));
    // Where the part ends is not known yet, so it counts as short.
    if (startsPart && mayMatch(text, at, end, 1, filter)) return 0;
    if (startsPart) parts++;
    previous = kind;
  }
  return parts > 1 ? parts + 1 : 1;
}
