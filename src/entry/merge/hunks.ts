import { diffIndices } from "node-diff3";
import { words } from "../../base/text.ts";
import { isBlank, type Line, pathOf } from "./outline.ts";

/** Lines `start` to `end` of the base become `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: Line[];
}

/** One side's text, as changes to the base. */
export interface Side {
  lines: Line[];
  hunks: Hunk[];
  /** By index in the base: the side's own line, where it has kept that one. */
  kept: (Line | undefined)[];
  /** The indexes of the base's lines that it has deleted or rewritten, as opposed to kept or edited. */
  gone: Set<number>;
}

/** Tells a line from the same text under another heading. */
export const keyOf = (line: Line) => (isBlank(line) ? line.text : `${pathOf(line)}\0${line.text}`);

export function sideOf(base: Line[], lines: Line[]): Side {
  const repeated = repeatedIn(base).union(repeatedIn(lines));
  const nameOf = (line: Line) => (repeated.has(line.text) ? keyOf(line) : line.text);
  const [before, after] = [base.map(nameOf), lines.map(nameOf)];
  const side: Side = { lines, hunks: [], kept: [], gone: new Set() };
  let next = 0;
  const keepUntil = (end: number) => {
    while (side.kept.length < end) side.kept.push(lines[next++]);
  };
  for (let { start, length, from, count } of differences(before, after)) {
    // An addition or deletion that could be at several places goes to the first, so that both sides agree.
    const first = side.hunks.length ? side.kept.length + 1 : 0;
    const canMoveUp = () => before[start + length - 1] === after[from + count - 1];
    while (!(length && count) && start > first && canMoveUp()) [start, from] = [start - 1, from - 1];
    keepUntil(start);
    const added = lines.slice(from, from + count);
    const isLeft = survivalIn(added.map(({ text }) => text));
    for (const [i, { text }] of base.slice(start, start + length).entries()) {
      const isSame = count === length && added[i]?.text === text;
      side.kept.push(isSame ? added[i] : undefined);
      if (!isLeft(text)) side.gone.add(start + i);
      if (count === length && !isSame)
        side.hunks.push({ start: start + i, end: start + i + 1, lines: added.slice(i, i + 1) });
    }
    if (count !== length) side.hunks.push({ start, end: start + length, lines: added });
    next = from + count;
  }
  keepUntil(base.length);
  return side;
}

/** Matches the lines with text first, since a plain diff would give up such a line to match a blank one. */
function* differences(before: string[], after: string[]) {
  const [old, now] = [filledIn(before), filledIn(after)];
  const changes = diffIndices(
    old.map(([, text]) => text),
    now.map(([, text]) => text),
  );
  const unmatched = (side: "buffer1" | "buffer2") =>
    new Set(changes.flatMap(({ [side]: [at, size] }) => Array.from({ length: size }, (_, i) => at + i)));
  const [removed, added] = [unmatched("buffer1"), unmatched("buffer2")];
  const ends = [...old.flatMap(([index], i) => (removed.has(i) ? [] : index)), before.length];
  const tos = [...now.flatMap(([index], i) => (added.has(i) ? [] : index)), after.length];
  for (const [i, end] of ends.entries()) {
    const [start, from] = [(ends[i - 1] ?? -1) + 1, (tos[i - 1] ?? -1) + 1];
    for (const { buffer1, buffer2 } of diffIndices(before.slice(start, end), after.slice(from, tos[i])))
      yield { start: start + buffer1[0], length: buffer1[1], from: from + buffer2[0], count: buffer2[1] };
  }
}

const filledIn = (lines: string[]) => [...lines.entries()].filter(([, text]) => text.trim());

/** The mark of a table's row, a quote or a list's item. */
const formOf = (line: string) => (/^\s*(?:[-*+]|\d+[.)]) /.test(line) ? "-" : /^\s*([|>])/.exec(line)?.[1]);

/** A test of whether a line lives on in `lines`, edited or reflowed: its form and at least half of its words do. */
function survivalIn(lines: string[]): (line: string) => boolean {
  const [left, forms] = [new Set(words(lines.join("\n"))), new Set(lines.map(formOf))];
  return (line) => {
    const own = words(line);
    const shared = own.filter((word) => left.has(word));
    return own.length > 0 && shared.length * 2 >= own.length && forms.has(formOf(line));
  };
}

function repeatedIn(lines: Line[]): Set<string> {
  const groups = Map.groupBy(lines, ({ text }) => text);
  return new Set(groups.keys().filter((text) => groups.get(text)?.length !== 1));
}

export const overlaps = (a: Hunk, b: Hunk) => a.start < b.end && b.start < a.end;

/** For two hunks at the same place: whether `hunk` includes the whole change of `other`. */
export function subsumes(hunk: Hunk, other: Hunk): boolean {
  if (other.lines.length === 0) return hunk.lines.length === 0;
  const textOf = ({ lines }: Hunk) => `\r${lines.map(keyOf).join("\r")}\r`;
  return textOf(hunk).includes(textOf(other));
}

/** The lines of `text` that `other` lacks, without their indentation. */
export function linesNotIn(text: string, other: string): string[] {
  const linesOf = (each: string) => new Set(each.split("\n").map((line) => line.trim()));
  return [...linesOf(text).difference(linesOf(other))].filter(Boolean);
}
