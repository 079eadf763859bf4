import type { Entry } from "../../entry/entry.ts";
import type { Schema } from "../../entry/schema.ts";
import { tally } from "./overview.ts";

const MOST_UNKNOWN_TYPES = 20;
const OTHER_TYPES = "(other)";

/** Files can make up any number of types, so the rarest of those outside the schema share one group. */
export function groupedByType({ types }: Schema, entries: Entry[]): Map<string, Entry[]> {
  const unknown = tally(entries, ({ type }) => (types.has(type) ? [] : [type]));
  const rare = new Set(unknown.slice(MOST_UNKNOWN_TYPES).map(({ name }) => name));
  return Map.groupBy(entries, ({ type }) => (rare.has(type) ? OTHER_TYPES : type));
}
