import { attempt } from "./errors.ts";

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined for invalid JSON. `T` is not validated. */
export function parseJson<T = unknown>(text: string): T | undefined {
  // A RangeError means that it is nested too deeply.
  return attempt(() => JSON.parse(text), [SyntaxError, RangeError]);
}
