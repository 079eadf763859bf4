import { escapeRegExp } from "../../base/text.ts";
import type { Mention } from "../mentions/index.ts";

const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
/** Go's `flag` and Rust's `clap` take an option's name without its dashes. */
const BEFORE_FLAG = String.raw`(?:(?:[fF]lag\w*(?:\(\))?|\bfs)\.\w+\((?:&[\w.]+, *)?|\blong(?:\(| = ))"`;
const patterns = new WeakMap<Mention, RegExp>();

/** Where a mention occurs as whole words. The edges are tested apart, since that makes the search many times faster. */
export function occurrencesIn(text: string, mention: Mention): IteratorObject<RegExpExecArray> {
  const pattern = patterns.get(mention) ?? patternOf(mention);
  patterns.set(mention, pattern);
  const joins = (character = "") =>
    WORD_CHARACTER.test(character) || (character === "-" && mention.ref.includes("-"));
  return text
    .matchAll(pattern)
    .filter(({ index, 0: found }) => !joins(text[index - 1]) && !joins(text[index + found.length]));
}

function patternOf({ ref, kind }: Mention): RegExp {
  // A long message may be split over several string literals, and in Python each may have an `f` before it.
  if (kind === "text" && ref.includes(" "))
    return new RegExp((ref.match(/[\p{L}\p{N}_]+/gu) ?? []).join("(?:\\W|\\bf(?=[\"'])){1,60}?"), "gi");
  // `30,000` in a note is `30000` or `30_000` in code.
  if (/^\d[\d,_]*$/.test(ref))
    return new RegExp(`(?<!\\d\\.)${[...ref.replace(/\D/g, "")].join("_?")}(?!\\.\\d)`, "g");
  const literal = escapeRegExp(ref);
  const flag = kind === "name" && /^--([\w-]+)$/.exec(ref)?.[1];
  if (flag) return new RegExp(`--${flag}|${flag}(?=")(?<=${BEFORE_FLAG}${flag})`, "g");
  return new RegExp(kind === "word" ? literal.replaceAll("\\.", "\\s*\\??\\.") : literal, "g");
}
