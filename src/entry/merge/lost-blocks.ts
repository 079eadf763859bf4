import type { Hunk, Side } from "./hunks.ts";
import { isBlank, LEVEL, type Line, upTo } from "./outline.ts";

/** The lines that `editor` added to a block of the base, and that block's lines, which the other side removed. */
interface LostBlock {
  added: Line[];
  indexes: number[];
}

/** A block is a paragraph, list or code block, or else all that stands directly under one heading. */
const GROUPINGS: ((line: Line) => unknown)[] = [
  ({ block }) => block,
  ({ under }) => upTo(LEVEL.label, under),
];

/** The edits of one side inside blocks that the other deleted or rewrote. They share no line, yet cannot both hold. */
export function* lostBlocks(base: Line[], editor: Side, other: Side): Generator<LostBlock> {
  const added = editor.hunks.flatMap(({ lines }) => lines).filter(({ isFrame }) => !isFrame);
  for (const groupOf of GROUPINGS) {
    const addedTo = Map.groupBy(added, groupOf);
    const filled = [...base.keys()].filter((i) => !isBlank(base[i] as Line));
    for (const [group, indexes] of Map.groupBy(filled, (i) => groupOf(base[i] as Line))) {
      const content = indexes.filter((i) => !base[i]?.isFrame);
      if (group === undefined || !content.every((i) => other.gone.has(i))) continue;
      // Where both removed it, their hunks overlap.
      if (!content.some((i) => editor.kept[i])) continue;
      const groups = new Set(indexes.flatMap((i) => editor.kept[i] ?? []).map(groupOf));
      const inside = [...groups].flatMap((each) => addedTo.get(each) ?? []);
      if (inside.length) yield { added: inside, indexes };
    }
  }
  for (const hunk of editor.hunks) {
    const indexes = neighboursOf(base, hunk);
    const isInside = indexes.every((i) => other.gone.has(i) && editor.kept[i]);
    if (isInside && hunk.start === hunk.end && hunk.lines.find((line) => !isBlank(line))?.opens === false)
      yield { added: hunk.lines, indexes };
  }
}

/** The nearest lines with text, before and after. They may be out of range. */
function neighboursOf(base: Line[], { start, end }: Hunk): number[] {
  let [before, after] = [start - 1, end];
  while (base[before]?.text.trim() === "") before--;
  while (base[after]?.text.trim() === "") after++;
  return [before, after];
}
