import { words } from "../../base/text.ts";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const STOP_WORDS = new Set(
  "a an and are as at be by do does for how i in is it not of on or the to we what when where which why with".split(
    " ",
  ),
);
const SUFFIX = /(?<=\p{L}{3})(?:ations?|ings?|ies|ied|ed|es|s|e|y)$/u;

/** A regex for the query's words, ignoring common English suffixes. Its one group captures the match. */
export function matcherFor(query: string): RegExp | undefined {
  const all = words(query.replace(/(?:^|\s)(?:-|NOT\s+)\S+/g, " "));
  const keywords = all.filter((word) => !STOP_WORDS.has(word));
  const patterns = (keywords.length ? keywords : all).slice(0, 40).flatMap((word) => {
    if (UNSPACED.test(word)) return [...word];
    const rest = word.length > 1 ? "[\\p{L}\\p{N}]*" : "(?![\\p{L}\\p{N}])";
    return `(?<![\\p{L}\\p{N}])${word.replace(SUFFIX, "")}${rest}`;
  });
  return patterns.length ? new RegExp(`((?:${patterns.join("|")})+)`, "iu") : undefined;
}

export function Marked({ text, matcher }: { text: string; matcher?: RegExp }) {
  return matcher ? text.split(matcher).map((part, i) => (i % 2 ? <mark key={i}>{part}</mark> : part)) : text;
}

const LEAD = 60;
const LENGTH = 320;

/** The prose of a snippet, from just before its first match. */
export function excerpt(markdown: string, title: string, matcher?: RegExp): string {
  const prose = markdown
    .replace(/^[ >]*> *\[![\w-]+\][+-]?|<br *\/?>|\[\^[^\]\s]+\]:?/gim, " ")
    .replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, "$1")
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/^\s*(?:#+|[-*>]|```\w*)(?:\s|$)|\*\*|`/gm, "")
    .replace(/^ *\|.*/gm, (row) =>
      row
        .split("|")
        .filter((cell) => /[^\s:-]/.test(cell))
        .join(" · "),
    )
    .replace(/\s+/g, " ")
    .trim();
  const text = markdown.startsWith("#") && prose.startsWith(title) ? prose.slice(title.length) : prose;
  const first = matcher ? text.search(matcher) : 0;
  const start = first > LEAD * 2 ? text.indexOf(" ", first - LEAD) + 1 : 0;
  const from = Math.max(0, Math.min(start, first));
  return `${from > 0 ? "…" : ""}${text.slice(from, from + LENGTH).toWellFormed()}`;
}
