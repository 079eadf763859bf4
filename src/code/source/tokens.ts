import { commentsAndStringsOf } from "./comments.ts";
import { markIndentation } from "./indentation.ts";
import { markLayout } from "./layout.ts";

/**
 * A word or one other character. Text is split the same way in code, strings and comments, so that a fragment gives
 * the tokens that it has in its file.
 */
export interface Token {
  text: string;
  start: number;
  end: number;
  /** The white space before it: none, a line break, or else as it stands. */
  space: string;
  /** That space is part of the meaning: exactly, as in a string, or by being there, as in a shell command. */
  spacing?: "exact" | "present";
  within: "code" | "string" | "comment";
  /** A formatter may add or remove it: a trailing comma, a semicolon, parentheses that group nothing. */
  isLayout: boolean;
  /** It opens or closes a string that means the same in single and in double quotes. */
  isQuoteMark?: boolean;
  /** Where indentation is syntax, the first token of each statement has its column. */
  indent?: number;
}

const TOKEN =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}_])+|\S/gu;
const ASCII_TOKEN = /\w+|\S/g;
/** Files of commands and bare values, where `a /b` is not `a/b`. */
const HAS_BARE_WORDS =
  /\.(?:(?:ba|z)?sh|fish|ps1|ya?ml|ini|cfg|conf|properties|mk)$|(?:^|\/)(?:[^./]+|\.\w+)$/;
const HAS_NO_STRINGS = /\.(?:mdx?|mdc|markdown|rst|adoc|org|txt)$/;
const SEPARATOR = /^[()[\]{},:;=|&<>]$/;
/** Languages in which only a string in double quotes expands variables and escapes. */
const HAS_LITERAL_QUOTES =
  /\.(?:(?:ba|z)?sh|fish|ps1|php|rb|rake|pl|pm|groovy|gradle|ya?ml|toml)$|(?:^|\/)[^./]+$/;

/** The tokens of a file, or of a fragment of one. `text` has LF line ends. */
export function tokenise(path: string, text: string): Token[] {
  const tokens = split(text);
  let next = 0;
  for (const { 0: found, 1: comment, index } of text.matchAll(commentsAndStringsOf(path))) {
    while ((tokens[next]?.start ?? Infinity) < index) next++;
    const first = next;
    while ((tokens[next]?.start ?? Infinity) < index + found.length) next++;
    if (comment) markComment(tokens.slice(first, next));
    else if (!HAS_NO_STRINGS.test(path))
      markString(tokens.slice(first, next), !HAS_LITERAL_QUOTES.test(path) || !/[$\\]|#\{/.test(found));
  }
  const code = tokens.filter(({ within }) => within !== "comment");
  for (const [i, token] of code.entries())
    if (token.text === "\\" && token.within === "code" && text[token.end] === "\n") token.isLayout = true;
    else if (
      HAS_BARE_WORDS.test(path) &&
      !SEPARATOR.test(token.text) &&
      !SEPARATOR.test(code[i - 1]?.text ?? ",")
    )
      token.spacing ??= "present";
  markIndentation(path, text, code);
  markLayout(path, code);
  return tokens;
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

function split(text: string): Token[] {
  const tokens: Token[] = [];
  let end = 0;
  // Unicode's classes take several times as long, and most files need none.
  for (const { 0: found, index } of text.matchAll(/[^\0-\x7f]/.test(text) ? TOKEN : ASCII_TOKEN)) {
    const space = text.slice(end, index);
    end = index + found.length;
    tokens.push({
      // `30_000` is `30000`, and `0XFF` is `0xff`.
      text: /^(?:\d{1,3}(?:_\d{3})+|0x[\da-f]+)$/i.test(found)
        ? found.replaceAll("_", "").toLowerCase()
        : found,
      start: index,
      end,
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

function markString(tokens: Token[], hasEitherQuote: boolean): void {
  const marks =
    tokens.length >= 6 && tokens.slice(0, 3).every(({ text }) => text === tokens[0]?.text) ? 3 : 1;
  for (const [i, token] of tokens.entries()) {
    token.within = "string";
    if (i > 0) token.spacing = "exact";
    const isQuote = /^["']$/.test(token.text);
    if (i < marks || i >= tokens.length - marks) token.isQuoteMark = isQuote && hasEitherQuote;
    else if (isQuote && tokens[i - 1]?.text === "\\" && !token.space) {
      // Whether a quote mark needs its backslash depends on those around the string.
      const backslash = tokens[i - 1] as Token;
      backslash.isLayout = true;
      token.space = backslash.space;
    }
  }
}
