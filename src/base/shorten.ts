import { isObject } from "./json.ts";
import { LIMITS } from "./limits.ts";
import { clip } from "./text.ts";
import { countTokens } from "./tokens.ts";

/** Each is tried when the one before it has left a field too large. */
const STEPS = [
  { characters: 500, items: 50 },
  { characters: 200, items: 20 },
  { characters: 120, items: 10 },
  { characters: 80, items: 5 },
  { characters: 60, items: 3 },
];

/** A part of an id is of no use. */
const IDS = new Set(["id", "short_id", "superseded_by", "supersedes", "part_of", "via"]);
/** Objects whose keys come from a file. */
const MAPS = new Set(["properties", "checked", "anchors", "distinct", "sync_conflict"]);

const sizeOf = (value: unknown) => countTokens(JSON.stringify(value) ?? "");

/** Part of a result, in about `maxTokens`: texts and lists in its largest fields are cut until it fits or none can be. */
export function shortened<T extends object>(whole: T, maxTokens: number): T & { truncated?: true } {
  let excess = sizeOf(whole) - maxTokens;
  if (excess <= 0) return whole;
  const result = { ...whole } as Record<string, unknown>;
  const open = Object.entries(whole).map(([name, value]) => ({
    name,
    size: sizeOf(value),
    steps: STEPS.values(),
  }));
  while (excess > 0 && open.length > 0) {
    const largest = open.reduce((a, b) => (b.size > a.size ? b : a));
    const step = largest.steps.next().value;
    if (!step) {
      open.splice(open.indexOf(largest), 1);
      continue;
    }
    const value = cut(largest.name, result[largest.name], step);
    const size = sizeOf(value);
    if (size === largest.size) continue;
    Object.assign(result, { [largest.name]: value, truncated: true });
    excess -= largest.size - size;
    largest.size = size;
  }
  return result as T;
}

function cut(name: string, value: unknown, step: (typeof STEPS)[number]): unknown {
  if (typeof value === "string") return clip(value, IDS.has(name) ? LIMITS.idCharacters : step.characters);
  if (Array.isArray(value)) return value.slice(0, step.items).map((item) => cut(name, item, step));
  if (!isObject(value)) return value;
  const pairs = Object.entries(value);
  return Object.fromEntries(
    MAPS.has(name)
      ? pairs.slice(0, step.items).map(([key, item]) => [clip(key, step.characters), cut("", item, step)])
      : pairs.map(([key, item]) => [key, cut(key, item, step)]),
  );
}
