import { type Excerpt, endOfStatement, Role } from "./excerpts.ts";
import type { Source } from "./source.ts";

const BLOCK =
  /^(?:[})\]]\s*)*(?:if|else|elif|for|foreach|while|switch|match|case|try|catch|with|loop|do|return)\b/;
const PARAMETERS = String.raw`\((?:[^()]|\([^()]*\))*\)`;
/** By its keyword, as a method with a body, or as a variable that holds an arrow function. */
const FUNCTION = new RegExp(
  String.raw`^[^\n="']*\b(?:defp?|function|fn|func|fun|sub)\b|^[^\n=(.]+${PARAMETERS}[^;=(){]*\{|^[^\n=]+=\s*(?:async\s*)?${PARAMETERS}[^;=]*=>`,
);
const LONGEST_SIGNATURE = 1000;

/** The innermost function that the text from `start` to `end` is in or opens, going by indentation; else its own statement. */
export function surroundingsOf(source: Source, start: number, end: number): Excerpt {
  const code = source.outline;
  const from = (first: number) => ({
    source,
    start: first,
    end: Math.max(end, endOfStatement(code, first)),
    role: Role.uses,
  });
  const lineEnd = code.indexOf("\n", start);
  const lines = [...code.slice(0, lineEnd < 0 ? undefined : lineEnd).matchAll(/^([ \t]*)(?=\S)/gm)];
  let level = Infinity;
  for (const { 0: indent, index } of lines.toReversed()) {
    const text = code.slice(index + indent.length, index + LONGEST_SIGNATURE);
    // A line that closes a bracket ends a signature, which starts further up.
    if (indent.length >= level || /^(?:[)\]{]|where\b)/.test(text)) continue;
    level = indent.length;
    if (FUNCTION.test(text) && !BLOCK.test(text)) return from(index + level);
  }
  const own = lines.at(-1);
  return from(own && own.index >= code.lastIndexOf("\n", start - 1) ? own.index + own[0].length : start);
}
