import type { Span } from "./passages.ts";

// A full stop ends a sentence only before a space and something other than a small letter: not in "e.g. this" or "v2.4".
const END = /[.!?]["')\]*_]*[ \t]+(?=[^\sa-z])|[。！？।؟]["」』”）]*\s*|\n\s*/g;
const ABBREVIATION = /(?:^|[\s(])(?:[A-Z]|\d{1,2}|Mrs?|Ms|Dr|St|vs|No|approx|e\.g|i\.e|U\.S)$/;
/** A line that cannot be the rest of a wrapped sentence. */
const BLOCK_START = /[-*+>#|]|\d+[.)] |```|~~~/y;
/** A block that is never closed runs to the end, as in CommonMark. */
const FENCED = /(?<![^\n]) {0,3}(```|~~~)(?!`*[^\n`]+`)(?:[\s\S]*?\n {0,3}\1[^\n]*\n?|[\s\S]*)/g;
const LONGEST_WHOLE_FENCE = 500;

/** The smallest parts that a snippet is made of: sentences, list items, table rows and short code blocks. */
export function sentencesOf(body: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  const cut = (end: number) => {
    if (end > start) spans.push({ start, end });
    start = end;
  };
  const cutProse = (limit: number) => {
    const from = start;
    for (const { 0: mark, index } of body.slice(from, limit).matchAll(END))
      if (endsSentence(body, from + index, mark)) cut(from + index + mark.length);
    cut(limit);
  };
  for (const { 0: block, index } of body.includes("```") || body.includes("~~~")
    ? body.matchAll(FENCED)
    : []) {
    cutProse(index);
    if (block.length > LONGEST_WHOLE_FENCE)
      for (const line of block.matchAll(/\n/g)) cut(index + line.index + 1);
    cut(index + block.length);
  }
  cutProse(body.length);
  return spans;
}

function endsSentence(body: string, at: number, mark: string): boolean {
  if (mark[0] === ".") return !ABBREVIATION.test(body.slice(Math.max(0, at - 8), at));
  if (mark[0] !== "\n" || mark.includes("\n", 1)) return true;
  const line = body.slice(body.lastIndexOf("\n", at - 1) + 1, at).trim();
  const next = new RegExp(BLOCK_START);
  next.lastIndex = at + mark.length;
  // Hard-wrapped prose has long lines that stop in the middle of a sentence.
  return line.length < 45 || line.startsWith("#") || /[.!?:;|{}]$/.test(line) || next.test(body);
}
