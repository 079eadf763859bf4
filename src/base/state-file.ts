import { writeFileSync } from "node:fs";
import { readText } from "./files.ts";
import { renamePath } from "./held-files.ts";
import { parseJson } from "./json.ts";
import { PRIVATE_FILE } from "./private-files.ts";

// Small JSON files that processes leave for each other. Losing one loses no knowledge.

export function readState<T extends object>(path: string): Partial<T> {
  return parseJson<T>(readText(path) ?? "") ?? {};
}

export function writeState(path: string, state: object): void {
  const temporary = `${path}.${process.pid}.tmp`;
  writeFileSync(temporary, JSON.stringify(state), { mode: PRIVATE_FILE });
  renamePath(temporary, path);
}
