import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { HUB_NAME } from "./definitions.ts";
import { type Flag, flagName } from "./flags.ts";

// Helpers for forwarding settings to a process that starts later, perhaps in another directory.

/** These take a name or a path, so parsing has not made them absolute. */
const MAYBE_PATHS = ["syncRepo", "embeddingModel"];

export function portableText(key: string, value: unknown): string {
  const text = String(value);
  if (key === "embeddingModel" && HUB_NAME.test(text)) return text;
  return MAYBE_PATHS.includes(key) && existsSync(text) ? resolve(text) : text;
}

/** `dataPath` → `INKWELL_DATA_PATH`. */
export function variableOf(key: string): string {
  return `INKWELL_${flagName(key).replaceAll("-", "_").toUpperCase()}`;
}

/** The variables that can set it. The first one that is set counts. */
export function variablesOf(key: string, { olderVariable }: Flag<unknown>): string[] {
  const own = variableOf(key);
  return olderVariable === null ? [own] : [own, olderVariable ?? own.replace("INKWELL", "ENGRAM")];
}

export function holdsCredential(variable: string, text: string): boolean {
  return variable.endsWith("_KEY") || /^https?:\/\/[^/]*@|:\/\/[^/]*:[^/]*@|password=/i.test(text);
}
