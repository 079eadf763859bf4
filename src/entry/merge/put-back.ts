import { keyOf } from "./hunks.ts";
import { type Heading, isBlank, LEVEL, type Line, outlineOf, upTo } from "./outline.ts";

/** Adds to `text` each block of `source` that holds one of the `missing` lines, under the headings that it had. */
export function putBack(text: string, source: Line[], missing: Line[]): string {
  const wanted = new Set(missing.filter((line) => !isBlank(line)).map(({ block }) => block));
  const present = new Set(text.split("\n"));
  for (const block of wanted) {
    // An indented block means nothing without the list item that it hangs from.
    const item = source.findLast((line, i) => i <= block && /^\S/.test(line.text));
    if (item && !item.isFrame && !present.has(item.text)) wanted.add(item.block);
  }
  const runs: { start: number; end: number }[] = [];
  for (const [i, line] of source.entries()) {
    if (!wanted.has(line.block)) continue;
    const run = runs.at(-1);
    if (run?.end === i && (line.block !== i || /^\s+\S/.test(line.text))) run.end++;
    else runs.push({ start: i, end: i + 1 });
  }
  return runs.reduce(
    (result, { start, end }) => withBlock(result, source.slice(start, end), source.slice(end)),
    text,
  );
}

/** Within its section, the block goes before the first of the lines that `followed` it, if one still starts a block. */
function withBlock(text: string, block: Line[], followed: Line[]): string {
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
  const next = lines.findIndex(({ opens, under }, i) => i > start && opens && (under?.level ?? 0) <= level);
  const last = next < 0 ? lines.length : next;
  const opensSection = added.length > block.length || (first.opens && first.under?.level !== LEVEL.code);
  const starts = new Map(
    lines.flatMap((line, i) =>
      i > start && i < last && line.block === i ? [[keyOf(line), i] as const] : [],
    ),
  );
  const follower = opensSection
    ? undefined
    : followed.find((line) => !isBlank(line) && starts.has(keyOf(line)));
  const end = (follower && starts.get(keyOf(follower))) ?? last;
  const [above, below] = [lines.slice(0, end), lines.slice(end)];
  const parts = [above.map((line) => line.text), added, below.map((line) => line.text)];
  return parts
    .map((part) => part.join("\n").replace(/\n+$/, ""))
    .filter(Boolean)
    .join("\n\n");
}
