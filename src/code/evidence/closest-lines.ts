import { clip } from "../../base/text.ts";
import type { Evidence } from "../../entry/evidence.ts";
import { maskSecrets } from "../../entry/masking.ts";
import { hunksOf } from "../judge/index.ts";
import type { Tree } from "../repository/index.ts";
import { placesOfQuote, type Source } from "../source/index.ts";
import { namesIn, otherFiles } from "./quoted-file.ts";

/** Lines of a file, counted from 1. */
export interface Lines {
  source: Source;
  first: number;
  last: number;
  /** How like the quote they are: 0 for not at all, and 1 or more for the same. */
  likeness: number;
}

/** Below this, lines share a word or two with the quote by chance. */
const LEAST_LIKENESS = 0.2;
/** From here on they are the quote's own lines, edited. */
const SURE_LIKENESS = 0.55;
const EXTRA_WORDS = 0.3;
/** For lines where the quote was. */
const IN_PLACE_BONUS = 0.25;
/** The code may have been wrapped, or have gained a line. */
const MORE_LINES = 4;
const MOST_SHOWN = 12;
const LINE_CHARACTERS = 200;

/** With `=`, which tells where a name is set from where it is used. */
const wordsIn = (text: string) => text.match(/[\p{L}\p{N}_]+|=+/gu) ?? [];

/**
 * What stands in a quote's place: the lines most like it in its file, or else in a file that its code may have gone
 * to, or else whatever has replaced it. `old` is the file as it was, if the clone has that.
 */
export async function linesInPlaceOf(
  evidence: Evidence,
  source: Source | undefined,
  old: Source | undefined,
  tree: Tree,
): Promise<Lines | undefined> {
  const arrival = source && linesOfText(source, evidence.quote);
  if (evidence.absent || (arrival && placesOfQuote(source, evidence.quote).length > 0)) return arrival;
  const before = old && linesOfText(old, evidence.quote);
  // The whole lines tell more than the part of them that was quoted.
  const text = before ? linesIn(before).join("\n") : evidence.quote;
  const replacement = before && source && replacementOf(before, source);
  const own = source && likeliestLines(source, text, replacement);
  if (own && own.likeness >= SURE_LIKENESS) return own;
  const longest = namesIn(evidence)
    .sort((a, b) => b.length - a.length)
    .slice(0, 1);
  const others = (await otherFiles(evidence, longest, tree)).flatMap(
    (other) => likeliestLines(other, text) ?? [],
  );
  const [best] = others.sort((a, b) => b.likeness - a.likeness);
  return best && best.likeness >= SURE_LIKENESS
    ? best
    : (own ?? (isShort(replacement) ? replacement : undefined));
}

/** A long stretch that was written anew has nothing to do with any one line of the old. */
const isShort = (lines?: Lines) => lines && lines.last - lines.first < MORE_LINES;

export function closestLines(source: Source, quote: string): Lines | undefined {
  const isThere = placesOfQuote(source, quote).length > 0;
  return (isThere ? undefined : likeliestLines(source, quote)) ?? linesOfText(source, quote);
}

/** Also where it is part of a longer name, as absent text may arrive. */
function linesOfText(source: Source, text: string): Lines | undefined {
  const at = source.code.indexOf(text);
  const { start, end } = placesOfQuote(source, text)[0] ?? { start: at, end: at + text.length };
  return start < 0
    ? undefined
    : { source, first: source.lineAt(start), last: source.lineAt(end), likeness: 1 };
}

const linesIn = ({ source, first, last }: Lines) => source.text.split("\n").slice(first - 1, last);

/** The lines that a diff puts in place of these, if it has any. */
function replacementOf({ source: old, first, last }: Lines, source: Source): Lines | undefined {
  const hunk = hunksOf(old.code, source).find(
    ({ oldStart, oldLines, newLines }) => newLines > 0 && oldStart <= last && oldStart + oldLines > first,
  );
  return hunk && { source, first: hunk.newStart, last: hunk.newStart + hunk.newLines - 1, likeness: 0 };
}

/**
 * The run of lines that shares most with the text, by Tversky's index. A word counts less the more lines have it, and
 * one that only the lines have counts little, since a quote is often part of a line.
 */
function likeliestLines(source: Source, text: string, near?: Lines): Lines | undefined {
  const lines = source.text.split("\n").map((line) => wordsIn(line.slice(0, 1000)));
  const holders = new Map<string, number>();
  for (const word of lines.flat()) holders.set(word, (holders.get(word) ?? 0) + 1);
  const weightOf = (words: Set<string>) =>
    words.values().reduce((sum, word) => sum + 1 / Math.log2(2 + (holders.get(word) ?? 1)), 0);
  const wanted = new Set(wordsIn(text));
  const [whole, longest] = [weightOf(wanted), Math.min(text.split("\n").length, MOST_SHOWN) + MORE_LINES];
  let best: Lines | undefined;
  for (const [i, start] of lines.entries()) {
    if (!start.some((word) => wanted.has(word))) continue;
    const bonus = near && near.first <= i + 1 && i + 1 <= near.last ? IN_PLACE_BONUS : 0;
    const words = new Set<string>();
    for (const [more, line] of lines.slice(i, i + longest).entries()) {
      for (const word of line) words.add(word);
      const shared = weightOf(words.intersection(wanted));
      const likeness = bonus + shared / (whole + EXTRA_WORDS * (weightOf(words) - shared));
      if (likeness > (best?.likeness ?? LEAST_LIKENESS))
        best = { source, first: i + 1, last: i + 1 + more, likeness };
    }
  }
  return best;
}

/** Up to where their brackets close, without their common indentation, and with credentials masked. */
export function textOfLines({ source, first, last }: Lines): string {
  const following = source.text.split("\n").slice(first - 1, first - 1 + MOST_SHOWN);
  const isOpen = (lines: string[]) => {
    const text = lines.join("\n");
    return text.split(/[([]/).length > text.split(/[)\]]/).length || /(?:[=+|&\\]|=>)\s*$/.test(text);
  };
  let count = Math.min(last - first + 1, MOST_SHOWN);
  while (count < following.length && count <= last - first + MORE_LINES && isOpen(following.slice(0, count)))
    count++;
  const lines = maskSecrets(following.slice(0, count).join("\n"))
    .split("\n")
    .filter((line) => line.trim());
  const indent = Math.min(...lines.map((line) => line.search(/\S/)));
  return lines.map((line) => clip(line.slice(indent), LINE_CHARACTERS)).join("\n");
}
