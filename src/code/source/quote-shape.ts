// What a quote's meaning depends on beside its own text. `retries = 3` is still in `retries = 3 * 10`, and a line of
// Python is the same inside a loop as after it.
import { shortHash } from "../../base/hash.ts";
import type { Source } from "./source.ts";
import type { Token } from "./token.ts";
import { HAS_BARE_WORDS, HAS_NO_STRINGS } from "./tokens.ts";

/** From `first` to `last` of a file's tokens, which are without its comments. */
export interface Stretch {
  code: Token[];
  first: number;
  last: number;
}

/** The first digit of a shape. Raise it when shapes are made otherwise: older ones are then not compared. */
export const SHAPE_VERSION = "1";
export const SHAPE_DIGITS = 8;

const BINDS_BEFORE = /^(?:[!~&|+*/%-]|not|and|or)$/;
const BINDS_AFTER = /^(?:[&|+*/%^?.-]|and|or)$/;
const CONDITION = /^(?:if|elif|else|for|while|except)$/;

/** A hash of whether it is in a string, of the operators on both sides and, where indentation is syntax, of the nesting. */
export function shapeOf(stretch: Stretch | undefined, source: Source): string {
  const parts = stretch && [
    stretch.code[stretch.first]?.within,
    edgesOf(stretch, source),
    nestingOf(stretch),
    parentsOf(stretch, source),
  ];
  return SHAPE_VERSION + shortHash(JSON.stringify(parts ?? "comment")).slice(0, SHAPE_DIGITS - 1);
}

/** The tokens that carry the expression on, before and after; empty where it ends. */
export function edgesOf({ code, first, last }: Stretch, { path }: Source): [before: string, after: string] {
  const edge = (at: number, step: 1 | -1, binds: RegExp) => {
    const own = code[at] as Token;
    for (let i = at + step; code[i]; i += step) {
      const next = code[i] as Token;
      // The space between two tokens belongs to the later one.
      const { space, spacing, indent } = (step > 0 ? next : code[i + 1]) as Token;
      if (indent !== undefined || (next.isLayout && /[;,]/.test(next.text))) return "";
      if (next.isLayout) continue;
      if (spacing === "exact") return space || /["'`]/.test(next.text) ? "" : next.text;
      // The flags of a regular expression.
      if (step > 0 && own.within === "string" && own.text === "/" && !space && /^\w/.test(next.text))
        return next.text;
      if (HAS_BARE_WORDS.test(path))
        return space === "\n" || (space && (step < 0 || !spacing)) ? "" : next.text;
      const isClosed = step > 0 ? /^[{([,]$/.test(own.text) : false;
      return !isClosed && !HAS_NO_STRINGS.test(path) && binds.test(next.text) ? next.text : "";
    }
    return "";
  };
  return [edge(first, -1, BINDS_BEFORE), edge(last, 1, BINDS_AFTER)];
}

/** The depth of each statement among those of the stretch. */
function nestingOf({ code, first, last }: Stretch): number[] {
  const indents = [indentAt(code, first), ...code.slice(first + 1, last + 1).map(({ indent }) => indent)];
  const known = indents.filter((indent) => indent !== undefined);
  const levels = [...new Set(known)].sort((a, b) => a - b);
  return known.map((indent) => levels.indexOf(indent));
}

const indentAt = (code: Token[], at: number) =>
  code.findLast(({ indent }, i) => i <= at && indent !== undefined)?.indent;

/** In YAML the key above it, and in Python the kinds of loop and condition that it is in. */
function parentsOf({ code, first }: Stretch, { path }: Source): string[] {
  const parents: string[] = [];
  let level = indentAt(code, first) ?? 0;
  for (let i = first; i >= 0 && level > 0; i--) {
    const { indent = Infinity, text } = code[i] as Token;
    if (indent >= level) continue;
    level = indent;
    const name = code.slice(i, i + 3).find((token) => /\w/.test(token.text))?.text ?? "";
    if (!/\.pyi?$/.test(path)) return [name];
    if (CONDITION.test(text)) parents.push(text === "elif" ? "if" : text);
  }
  return parents;
}
