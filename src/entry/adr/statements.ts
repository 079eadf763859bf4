import type { Values } from "../fields.ts";
import { proseLines } from "../markdown.ts";
import type { Section } from "../sections.ts";
import { columnsOf } from "./tables.ts";

const LABELS =
  "status|date|decided|decision date|super[sc]eded[ _-]by|super[sc]edes|replaced[ _-]by|replaces";
const KEY = new RegExp(`^(?:${LABELS})$`);
/** `Status: accepted` or, in a table, `| Status | accepted |`. */
const LABELLED = new RegExp(String.raw`^\|? *(${LABELS}) *[:|](.*[^ |])`, "i");
const RELATION = /^(super[sc]eded by|super[sc]edes|replaced by|replaces) +(.+)/i;
/** The sections in which a record speaks of itself, as it does above its first section. */
const ABOUT_ITSELF = /^(?:status|date|links|metadata|more information|related(?: \w+)?|references)$/;
/** In these, a column of statuses is about other records. */
const ABOUT_OTHERS = /^(?:links|more information|related|references)/;
/** A record says little of itself, and reading such lines costs far more than their length. */
const MOST_CHARACTERS = 50_000;
const LINE_CHARACTERS = 1000;

/** A heading without its number and punctuation. */
export function nameOf({ text }: Section): string {
  return text
    .slice(0, 200)
    .toLowerCase()
    .replace(/^[^\p{L}]+|(?<=\p{L})[^\p{L}]+$/gu, "");
}

/** What a record says of itself, as pairs like `["status", "Accepted"]`: its metadata first, then its text. */
export function statementsOf(values: Values, body: string, sections: Section[]): [string, string][] {
  const statements: [string, string][] = [];
  const add = (label: string, text: string) =>
    statements.push([label.toLowerCase().replace(/[_-]/g, " ").replace("perce", "perse"), text]);
  for (const [key, raw] of values)
    if (KEY.test(key))
      for (const text of [raw].flat()) if (typeof text === "string") add(key, text.slice(0, LINE_CHARACTERS));

  const parts = sections.filter(
    ({ level }, i) => i > 0 || (level > 1 && !/\d/.test(sections[0]?.text ?? "")),
  );
  const names = parts.map(nameOf);
  const addLine = (line: string, name: string, isHeading = false) => {
    const [, label, value] = LABELLED.exec(line) ?? ((name !== "status" && RELATION.exec(line)) || []);
    if (label && value) add(label, value.trim());
    else if (line && !isHeading && KEY.test(name)) add(name, line);
  };
  const table = { lines: [] as string[], name: "", end: 0, hasHead: false };
  const endTable = () => {
    const lines = table.lines.splice(0);
    const columns = table.hasHead ? columnsOf(lines, KEY) : undefined;
    if (!columns) for (const line of lines) addLine(line, table.name);
    for (const [label, text] of columns ?? []) if (!ABOUT_OTHERS.test(table.name)) add(label, text);
  };
  let [next, room] = [0, MOST_CHARACTERS];
  for (const { start, text } of proseLines(body)) {
    while ((parts[next]?.start ?? Infinity) <= start) next++;
    const part = parts[next - 1];
    const name = names[next - 1] ?? "";
    const isHeading = part !== undefined && start < part.headingEnd;
    if (part && !isHeading && !ABOUT_ITSELF.test(name)) continue;
    room -= Math.min(text.length, LINE_CHARACTERS);
    if (room < 0) break;
    const isRow = !isHeading && text.includes("|");
    if (table.lines.length && (!isRow || body.slice(table.end, start).includes("\n\n"))) endTable();
    if (isRow) {
      // `proseLines` leaves out the rule under a table's head.
      if (table.lines.push(plainLine(text)) === 2) table.hasHead = body.slice(table.end, start).includes("-");
      Object.assign(table, { name, end: start + text.length });
    } else addLine(plainLine(text), name, isHeading);
  }
  endTable();
  return statements;
}

/** Without list and quote marks, emphasis, comments, and what is struck out. */
function plainLine(text: string): string {
  return text
    .slice(0, LINE_CHARACTERS)
    .replace(/<!--.*?-->|~~.*?~~|[*`]|\b_+|_+\b/g, "")
    .replace(/^[\s>#+-]+/, "")
    .trim();
}
