import type { RawValue } from "./fields.ts";

/** Claude Code's, Cursor's and Copilot's names for the files that a rule applies to. */
const KEYS = ["paths", "globs", "applyto"];
const MOST_GLOBS = 100;

export function globsOfRule(values: ReadonlyMap<string, RawValue>): string[] | undefined {
  const value = KEYS.map((key) => values.get(key)).find(Boolean);
  // A comma inside braces belongs to the glob.
  const globs =
    typeof value === "string" ? value.split(/,(?![^{]{0,300}\})/) : Array.isArray(value) ? value : [];
  return globs.length
    ? globs.map((glob) => glob.trim().replace(/^\.?\//, "")).slice(0, MOST_GLOBS)
    : undefined;
}
