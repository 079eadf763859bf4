import { type Heading, isBlank, LEVEL, type Line, outlineOf, upTo } from "./outline.ts";

/** Adds to `text` each block of `source` that holds one of the `missing` lines, under the headings that it had. */
export function putBack(text: string, source: Line[], missing: Line[]): string {
  const wanted = new Set(missing.filter((line) => !isBlank(line)).map(({ block }) => block));
  const blocks = source.filter(({ block }) => wanted.has(block));
  let result = text;
  for (const lines of Map.groupBy(blocks, ({ block }) => block).values()) result = withBlock(result, lines);
  return result;
}

function withBlock(text: string, block: Line[]): string {
  const lines = outlineOf(text);
  const [first] = block as [Line];
  const added = block.map((line) => line.text);
  let home = upTo(LEVEL.field, first.under);
  // The level of the outermost heading that is added. The block goes where that heading takes in no existing line.
  let level = LEVEL.field;
  const startOf = (heading: Heading) =>
    lines.findLastIndex(
      ({ opens, under }) => opens && under?.path === heading.path && under.level === heading.level,
    );
  if (home && first.opens && home === first.under) {
    if (first.isFrame && startOf(home) >= 0) return text;
    [level, home] = [home.level - 1, home.parent];
  }
  for (; home && startOf(home) < 0; home = home.parent) {
    added.unshift(home.text);
    level = home.level - 1;
  }
  const start = home ? startOf(home) : -1;
  const end = lines.findIndex(({ opens, under }, i) => i > start && opens && (under?.level ?? 0) <= level);
  const [above, below] = [lines.slice(0, end < 0 ? undefined : end), end < 0 ? [] : lines.slice(end)];
  const parts = [above.map((line) => line.text), added, below.map((line) => line.text)];
  return parts
    .map((part) => part.join("\n").replace(/\n+$/, ""))
    .filter(Boolean)
    .join("\n\n");
}
