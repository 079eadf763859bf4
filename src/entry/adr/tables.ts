import { dateIn } from "../dates.ts";
import { statusOf } from "./status.ts";

const NAMES_RECORDS = /^(?:#|id|no\.?|number|title|decision|adrs?|records?)$/i;
const RELATED = /related|depend|other|option|alternative/i;

const cellsOf = (row: string) =>
  row
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/**
 * The labels and values of a table that has labels as its column headings, and none if it has them in its rows. It is
 * empty where the table lists other records.
 */
export function columnsOf(lines: string[], label: RegExp): [string, string][] | undefined {
  const [head = [], ...rows] = lines.map(cellsOf);
  const names = head.map((cell) => cell.toLowerCase().replace(/:$/, ""));
  const [first = "", second = ""] = names;
  // `| Status | Accepted |` may be a table's first row.
  const isValue = !label.test(second) && (statusOf([["status", second]]).word || dateIn(second));
  if (rows.length === 0 || !names.some((name) => label.test(name)) || (label.test(first) && isValue))
    return undefined;
  if (rows.some(([cell = ""]) => label.test(cell.toLowerCase().replace(/:$/, "")))) return undefined;
  const isHistory = label.test(first) && !names.some((name) => NAMES_RECORDS.test(name));
  if (rows.length === 1 ? RELATED.test(first) : !isHistory) return [];
  return rows.flatMap((cells) =>
    names.flatMap((name, i): [string, string][] => (label.test(name) && cells[i] ? [[name, cells[i]]] : [])),
  );
}
