import { markIndentation } from "./indentation.ts";
import { markLayout } from "./layout.ts";
import { scan } from "./scan.ts";
import type { Span } from "./span.ts";
import type { Token } from "./token.ts";

const TOKEN =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}_])+|\S/gu;
const ASCII_TOKEN = /\w+|\S/g;
/** Files of commands and bare values, where `a /b` is not `a/b`. */
export const HAS_BARE_WORDS =
  /\.(?:(?:ba|z)?sh|fish|ps1|ya?ml|ini|cfg|conf|properties|mk)$|(?:^|\/)(?:[^./]+|\.\w+)$/;
export const HAS_NO_STRINGS = /\.(?:mdx?|mdc|markdown|rst|adoc|org|txt)$/;
const SEPARATOR = /^[()[\]{},:;=|&<>]$/;
/** Languages in which only a string in double quotes expands variables and escapes. */
const HAS_LITERAL_QUOTES =
  /\.(?:(?:ba|z)?sh|fish|ps1|php|rb|rake|pl|pm|groovy|gradle|ya?ml|toml)$|(?:^|\/)[^./]+$/;

/** The tokens of a file, or of a fragment of one. `text` has LF line ends. */
export function tokenise(path: string, text: string): Token[] {
  return tokensBetween({ path, text, spans: scan(path, text) }, 0, text.length);
}

/** The tokens of part of a file. The rest of the file tells what is in a string, and how far the first line is indented. */
export function tokensBetween(
  { path, text, spans }: { path: string; text: string; spans: Span[] },
  start: number,
  end: number,
): Token[] {
  const tokens = split(text.slice(start, end), start);
  const [hasStrings, hasBareWords] = [!HAS_NO_STRINGS.test(path), HAS_BARE_WORDS.test(path)];
  const isStyleSheet = /\.(?:s?css|less)$/.test(path);
  let next = 0;
  for (let i = firstEndingAfter(spans, start); next < tokens.length && i < spans.length; i++) {
    const span = spans[i] as Span;
    while ((tokens[next]?.start ?? Infinity) < span.start) next++;
    const first = next;
    while ((tokens[next]?.start ?? Infinity) < span.end) next++;
    if (span.kind === "comment") markComment(tokens.slice(first, next));
    else if (hasStrings) markString(tokens.slice(first, next), span, path, text);
  }
  const code = tokens.filter(({ within }) => within !== "comment");
  for (const [i, token] of code.entries())
    if (token.text === "\\" && token.within === "code" && text[token.end] === "\n") token.isLayout = true;
    else if (hasBareWords && !SEPARATOR.test(token.text) && !SEPARATOR.test(code[i - 1]?.text ?? ","))
      token.spacing ??= "present";
    // The selector `.a .b` is not `.a.b`.
    else if (isStyleSheet && /^[\w)\]]+[.#][a-z]/i.test(code[i - 1]?.text + token.text + code[i + 1]?.text))
      token.spacing ??= "present";
  markIndentation(path, text, code);
  markLayout(path, code);
  return tokens;
}

function firstEndingAfter(spans: Span[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle] as Span).end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The code as a list that formatting and comments leave alone, and that any other edit changes. */
export function meaningOf(tokens: Token[]): string[] {
  const meaning: string[] = [];
  const indents: number[] = [];
  for (const { text, space, spacing, within, isLayout, isQuoteMark, indent } of tokens) {
    if (indent !== undefined) {
      while (indent < (indents.at(-1) ?? -1)) {
        indents.pop();
        if (indents.length > 0) meaning.push("<dedent>");
      }
      if (indent > (indents.at(-1) ?? -1) && indents.push(indent) > 1) meaning.push("<indent>");
    }
    if (within === "comment" || isLayout) continue;
    if (spacing && space && meaning.length > 0)
      meaning.push(spacing === "exact" && space !== "\n" ? space : " ");
    meaning.push(isQuoteMark ? '"' : text);
  }
  return meaning;
}

function split(text: string, offset: number): Token[] {
  const tokens: Token[] = [];
  let end = 0;
  // Unicode's classes take several times as long, and most files need none.
  for (const { 0: found, index } of text.matchAll(/[^\0-\x7f]/.test(text) ? TOKEN : ASCII_TOKEN)) {
    const space = text.slice(end, index);
    end = index + found.length;
    tokens.push({
      // `30_000` is `30000`, and `0XFF` is `0xff`.
      text:
        found.length > 2 && found < ":" && /^(?:\d{1,3}(?:_\d{3})+|0x[\da-f]+)$/i.test(found)
          ? found.replaceAll("_", "").toLowerCase()
          : found,
      start: offset + index,
      end: offset + end,
      space: space.includes("\n") ? "\n" : space,
      within: "code",
      isLayout: false,
    });
  }
  return tokens;
}

/** A comment may be wrapped anew, which moves the signs at the start of its lines. */
function markComment(tokens: Token[]): void {
  let isSign = true;
  for (const token of tokens) {
    isSign = (isSign || token.space === "\n") && /^[/*#!;%-]$/.test(token.text);
    Object.assign(token, { within: "comment", isLayout: isSign });
  }
}

function markString(tokens: Token[], { start, end, kind }: Span, path: string, text: string): void {
  const string = text.slice(start, end);
  const marks = kind !== "string" ? 0 : /^(["'])\1\1.../s.test(string) ? 3 : 1;
  const hasEitherQuote = !(string[0] === "`" || HAS_LITERAL_QUOTES.test(path)) || !/[$\\]|#\{/.test(string);
  for (const [i, token] of tokens.entries()) {
    const before = tokens[i - 1];
    token.within = "string";
    if (token.start > start && kind !== "text") token.spacing = "exact";
    if (token.start < start + marks || token.end > end - marks)
      token.isQuoteMark = marks > 0 && hasEitherQuote;
    else if (marks && before?.text === "\\" && !token.space && /^["']$/.test(token.text)) {
      // Whether a quote mark needs its backslash depends on those around the string.
      before.isLayout = true;
      token.space = before.space;
    }
  }
}
