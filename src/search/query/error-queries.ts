import { stripVTControlCharacters } from "node:util";

const END_LENGTH = 400;
/** A shorter line, such as "Build failed", would match notes on any failure. */
const SHORTEST_LINE = 20;
const NAMES_TROUBLE = /error|exception|fatal|panic|fail|cannot|can't|denied|refused|not found|no such/i;

/**
 * What to search for after a command failed. Some programs print the cause last and some first, so each end is
 * a query. So is its most telling line, because a few unrelated lines are enough to weaken a match.
 */
export function errorQueries(output: string): string[] {
  const queries = [...tellingLines(output), ...endsOf(output)];
  return [...new Set(queries)].filter((query) => /\p{L}/u.test(query)).map(withoutOperators);
}

/** The line that most probably tells the cause, from each end. */
export function tellingLines(output: string): string[] {
  const [tail, head] = endsOf(output);
  return [tellingLine(tail.split("\n").reverse()), tellingLine(head.split("\n"))];
}

function endsOf(output: string): [tail: string, head: string] {
  const text = withoutRepeats(stripVTControlCharacters(output));
  return [text.slice(-END_LENGTH), text.slice(0, END_LENGTH)];
}

/** Nobody wrote an output as a search query, whatever quotes, dashes and capitals it has. */
function withoutOperators(text: string): string {
  return text
    .toWellFormed()
    .replace(/["“”*]|(?<!\S)-+/g, " ")
    .replace(/\b(?:AND|OR|NOT)\b/g, (word) => word.toLowerCase());
}

function tellingLine(lines: string[]): string {
  const long = lines.filter((line) => line.length >= SHORTEST_LINE);
  return long.find((line) => NAMES_TROUBLE.test(line)) ?? long[0] ?? "";
}

/** Lines that differ only in their numbers, as reports of progress do, count once. */
function withoutRepeats(output: string): string {
  const lines = output.split(/[\r\n]+/).map((line) => line.trim());
  return [...new Map(lines.map((line) => [line.replace(/\d+/g, "0"), line])).values()].join("\n").trim();
}
