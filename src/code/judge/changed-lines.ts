import { structuredPatch } from "diff";
import { clip } from "../../base/text.ts";
import { termsOf } from "../mentions/index.ts";
import { type Excerpt, Role, type Source } from "../source/index.ts";
import type { Outcome } from "./judge.ts";

/** Of the removed lines, and again of the added ones. */
const SHOWN_LINES = 6;
const LINE_CHARACTERS = 160;

/** Each line starts with its sign. `line` is where the change is in the file today. */
interface Change {
  line?: number;
  lines: string[];
}

/** What became of the lines that a claim was recorded from. */
export function changedLinesOf({ before, after, source, is, now, terms }: Outcome): {
  line?: number;
  diff?: string;
} {
  if (!before || !source) return {};
  const { line, lines } = after ? changeBetween(before, after) : changeInFile(before, source);
  // What stands where a deleted function stood is not what became of it.
  const isDeleted = is === "gone" && !now && before.role === Role.declares;
  const own = isDeleted ? linesOf(before).map((text) => `-${text}`) : lines;
  const shown = mostTelling(
    own.filter((text) => text.slice(1).trim()),
    terms,
  );
  return {
    line,
    diff: shown.map((text) => `${text[0]} ${clip(text.slice(1).trim(), LINE_CHARACTERS)}`).join("\n"),
  };
}

/** The two are compared alone, since a diff of the whole file may pair the old code with a new neighbour. */
function changeBetween(before: Excerpt, after: Excerpt): Change {
  const hunks = hunksBetween(linesOf(before).join("\n"), linesOf(after).join("\n"));
  const offset = Math.max(1, hunks[0]?.newStart ?? 1) - 1;
  return { line: after.source.lineAt(after.start) + offset, lines: hunks.flatMap(({ lines }) => lines) };
}

function changeInFile(before: Excerpt, source: Source): Change {
  const [first, last] = [before.source.lineAt(before.start), before.source.lineAt(before.end)];
  const hunks = hunksOf(before.source.code, source).filter(
    ({ oldStart, oldLines }) => oldStart <= last + 1 && oldStart + oldLines > first,
  );
  // A hunk may reach far beyond the excerpt; its old lines outside that are left out.
  const lines = hunks.flatMap(({ oldStart, lines }) => {
    const skipped = Math.max(0, first - oldStart);
    const signed = (sign: string) => lines.filter((line) => line[0] === sign);
    const [removed, added] = [signed("-").slice(skipped, last + 1 - oldStart), signed("+")];
    return [...removed, ...added.slice(added.length > skipped ? skipped : 0)];
  });
  return { line: hunks[0] && Math.max(1, hunks[0].newStart), lines };
}

/** From the code of an older version to that of `source`. */
export function hunksOf(old: string, source: Source) {
  return source.cached("hunks", old, () => hunksBetween(old, source.code));
}

function hunksBetween(old: string, now: string) {
  const options = { context: 0, ignoreWhitespace: true, timeout: 200 };
  return structuredPatch("", "", `${old}\n`, `${now}\n`, "", "", options)?.hunks ?? [];
}

function linesOf({ source, start, end }: Excerpt): string[] {
  return source.code.split("\n").slice(source.lineAt(start) - 1, source.lineAt(end));
}

/** In their order, the lines that have most of the note's words. A word counts less the more lines have it. */
function mostTelling(lines: string[], terms: Set<string> = new Set()): string[] {
  const shared = lines.map((line) => [...termsOf(line).intersection(terms)]);
  const uses = Map.groupBy(shared.flat(), (term) => term);
  const scores = shared.map((found) =>
    found.reduce((sum, term) => sum + 1 / (uses.get(term)?.length ?? 1), 0),
  );
  const ranked = [...lines.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
  const kept = [..."-+"].flatMap((sign) =>
    ranked.filter((i) => lines[i]?.[0] === sign).slice(0, SHOWN_LINES),
  );
  return lines.filter((_, i) => kept.includes(i));
}
