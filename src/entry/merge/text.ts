import { type Merged, mergeWhole } from "../../base/merge.ts";
import { type Hunk, keyOf, overlaps, type Side, sideOf, subsumes } from "./hunks.ts";
import { lostBlocks } from "./lost-blocks.ts";
import { isBlank, LEVEL, type Line, outlineOf, pathOf } from "./outline.ts";
import { putBack } from "./put-back.ts";

/** A line of the result, with the hunk that brought it. */
interface Placed {
  line: Line;
  hunk?: Hunk;
}

/**
 * A three-way merge of Markdown. Unlike diff3 it takes changes to adjacent lines and two insertions at one place,
 * which is how notes mostly grow. Our change clashes if they changed the same line, if one of us edited a block
 * that the other deleted or rewrote, or if it would leave any line under another heading than its writer's.
 * With `keepsBoth`, nothing of ours is dropped: a line that both edited goes under theirs, and after any other clash
 * our block follows whole.
 */
export function mergeText(
  baseText: string,
  ourText: string,
  theirText: string,
  keepsBoth = false,
): Merged<string> {
  const whole = mergeWhole(baseText, ourText, theirText);
  if (!whole.clashed) return whole;
  const base = outlineOf(baseText);
  const [ours, theirs] = [sideOf(base, outlineOf(ourText)), sideOf(base, outlineOf(theirText))];
  const { live, covered, rivalled } = compare(ours, theirs);
  const dropped = new Set<Hunk>();
  const drop = (hunks: Hunk[]) => {
    const whole = keepsBoth ? withSameBlocks([...live], hunks) : hunks;
    for (const hunk of withMoves(base, [...live], whole)) if (live.delete(hunk)) dropped.add(hunk);
  };
  const lost = new Set(inLostBlocks(base, ours, theirs));
  let clashed = rivalled.size > 0 || [...lost].some((hunk) => live.has(hunk));
  for (const [hunk, rival] of keepsBoth ? rivalled : []) {
    if (lost.has(hunk) || !isLineEdit(base, ours, hunk) || !isLineEdit(base, theirs, rival)) continue;
    live.delete(hunk);
    rivalled.delete(hunk);
    live.add({ start: rival.end, end: rival.end, lines: hunk.lines });
  }
  drop([...rivalled.keys(), ...lost]);

  const written = new Set([...ours.lines, ...theirs.lines].map(keyOf));
  for (;;) {
    const replaced = new Set([...live].map((hunk) => covered.get(hunk)));
    const result = applied(base, [...theirs.hunks.filter((hunk) => !replaced.has(hunk)), ...live]);
    const value = result.map(({ line }) => line.text).join("\n");
    const culprits = live.size ? misplacing(base, result, outlineOf(value), live, written) : [];
    if (culprits.length === 0) {
      const missing = keepsBoth ? [...dropped].flatMap(({ lines }) => lines) : [];
      return { value: putBack(value, ours.lines, missing), clashed };
    }
    drop(culprits);
    clashed = true;
  }
}

/**
 * `live` has our hunks that theirs do not include. Of those, `covered` gives the hunk of theirs that one includes,
 * and `rivalled` the last of those that change the same lines.
 */
function compare(ours: Side, theirs: Side) {
  const [live, covered, rivalled] = [new Set<Hunk>(), new Map<Hunk, Hunk>(), new Map<Hunk, Hunk>()];
  let first = 0;
  for (const hunk of ours.hunks) {
    while ((theirs.hunks[first]?.end ?? hunk.start) < hunk.start) first++;
    let last = first;
    while ((theirs.hunks[last]?.start ?? Infinity) <= hunk.end) last++;
    const near = theirs.hunks.slice(first, last);
    const twin = near.find(({ start, end }) => start === hunk.start && end === hunk.end);
    if (twin && subsumes(twin, hunk)) continue;
    live.add(hunk);
    const rival = near.findLast((other) => overlaps(other, hunk));
    if (twin && subsumes(hunk, twin)) covered.set(hunk, twin);
    else if (rival) rivalled.set(hunk, rival);
  }
  return { live, covered, rivalled };
}

/** Our hunks that edit a block that they removed, or remove one that they edited. */
function inLostBlocks(base: Line[], ours: Side, theirs: Side): Hunk[] {
  const added = new Set([...lostBlocks(base, ours, theirs)].flatMap((block) => block.added));
  const removed = new Set([...lostBlocks(base, theirs, ours)].flatMap((block) => block.indexes));
  return ours.hunks.filter(
    ({ start, end, lines }) =>
      lines.some((line) => added.has(line)) || base.slice(start, end).some((_, i) => removed.has(start + i)),
  );
}

/** Whether the hunk changes lines inside one block, which stays the block that it was. */
function isLineEdit(base: Line[], { kept, gone }: Side, { start, end, lines }: Hunk): boolean {
  const old = base.slice(start, end);
  const block = base[start]?.block;
  if ([...old, ...lines].some(({ isFrame }) => isFrame) || old.some((line) => line.block !== block))
    return false;
  if (old.length === lines.length && !gone.has(start)) return true;
  return base.some((line, i) => line.block === block && !line.isFrame && kept[i]);
}

/** The hunks, and those among `all` that write in the same blocks: a block is put back with all its changes. */
function withSameBlocks(all: Hunk[], hunks: Hunk[]): Hunk[] {
  const blocksOf = ({ lines }: Hunk) => lines.flatMap((line) => (isBlank(line) ? [] : line.block));
  const blocks = new Set(hunks.flatMap(blocksOf));
  return [...hunks, ...all.filter((hunk) => blocksOf(hunk).some((block) => blocks.has(block)))];
}

/** The hunks, and those among `all` that remove a line which they add: half a move would be a deletion. */
function withMoves(base: Line[], all: Hunk[], hunks: Hunk[]): Hunk[] {
  const added = new Set(hunks.flatMap(({ lines }) => lines.filter((line) => !isBlank(line)).map(keyOf)));
  const removes = ({ start, end }: Hunk) => base.slice(start, end).some((line) => added.has(keyOf(line)));
  return [...hunks, ...all.filter(removes)];
}

/** The hunks among `ours` that are to blame for lines under the wrong heading. `outline` is the result's own. */
function misplacing(
  base: Line[],
  result: Placed[],
  outline: Line[],
  ours: Set<Hunk>,
  written: Set<string>,
): Hunk[] {
  const shapesOutline = ({ start, end, lines }: Hunk) =>
    [...base.slice(start, end), ...lines].some((line) => line.opens || (line.isFrame && !isBlank(line)));
  const inOrder = [...ours].sort((a, b) => a.start - b.start);
  const culprits = new Set<Hunk>();
  const indexes = new Map(base.map((line, i) => [line, i]));
  let wasRight = true;
  for (const [i, { line, hunk }] of result.entries()) {
    const now = outline[i];
    if (!now || isBlank(now)) continue;
    const isRight = hunk ? pathOf(now) === pathOf(line) : written.has(keyOf(now));
    if (!isRight && hunk && ours.has(hunk)) culprits.add(hunk);
    // Only the first of a run of such lines tells where the cause is.
    else if (!isRight && wasRight) {
      const above = inOrder.filter(({ start }) => start <= (hunk?.start ?? indexes.get(line) ?? 0));
      const culprit = above.findLast(shapesOutline) ?? above.at(-1) ?? inOrder[0];
      if (culprit) culprits.add(culprit);
    }
    wasRight = isRight;
  }
  return [...culprits];
}

/** Of two additions at one place the first in `hunks` comes first, but a new section follows the other's lines. */
function applied(base: Line[], hunks: Hunk[]): Placed[] {
  const pieces = hunks
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .flatMap((hunk) => piecesOf(base, hunk))
    .sort((a, b) => a.start - b.start || a.end - b.end || b.level - a.level);
  const parts: Placed[][] = [];
  const unchanged = (start: number, end?: number) => base.slice(start, end).map((line) => ({ line }));
  let copied = 0;
  for (const { start, end, lines, hunk } of pieces) {
    parts.push(
      unchanged(copied, start),
      lines.map((line) => ({ line, hunk })),
    );
    copied = Math.max(copied, end);
  }
  return [...parts, unchanged(copied)].flat();
}

/** Cuts a hunk before each new heading that is of a lower level than those before it. */
function piecesOf(base: Line[], hunk: Hunk) {
  const old = new Set(base.slice(hunk.start, hunk.end).map(pathOf));
  let piece = { ...hunk, lines: [] as Line[], level: LEVEL.code, hunk };
  const pieces = [piece];
  for (const line of hunk.lines) {
    const { level = LEVEL.code } = (line.opens && !old.has(pathOf(line)) && line.under) || {};
    if (level < piece.level) {
      const gap = piece.lines.splice(piece.lines.findLastIndex((each) => !isBlank(each)) + 1);
      piece = { start: hunk.end, end: hunk.end, lines: gap, level, hunk };
      pieces.push(piece);
    }
    piece.lines.push(line);
  }
  return pieces;
}
