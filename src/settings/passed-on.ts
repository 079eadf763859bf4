import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { flagName } from "./flags.ts";

// Settings as they are handed to a process that starts later, and perhaps in another folder.

/** These take a name or a path, so reading them does not make them absolute. */
const MAYBE_PATHS = ["syncRepo", "embeddingModel"];

export function portableText(key: string, value: unknown): string {
  const text = String(value);
  return MAYBE_PATHS.includes(key) && existsSync(text) ? resolve(text) : text;
}

/** `dataPath` → `INKWELL_DATA_PATH`. */
export function variableOf(key: string): string {
  return `INKWELL_${flagName(key).replaceAll("-", "_").toUpperCase()}`;
}

export function holdsCredential(variable: string, text: string): boolean {
  return variable.endsWith("_KEY") || /^https?:\/\/[^/]*@|:\/\/[^/]*:[^/]*@|password=/i.test(text);
}
