import { writeFileSync } from "node:fs";
import { readText } from "./files.ts";
import { writeAtomically } from "./held-files.ts";
import { parseJson } from "./json.ts";
import { PRIVATE_FILE } from "./private-files.ts";

// Small JSON files that processes leave for each other. Losing one loses no knowledge.

export function readState<T extends object>(path: string): Partial<T> {
  return parseJson<T>(readText(path) ?? "") ?? {};
}

export function writeState(path: string, state: object): void {
  writeAtomically(path, (temporary) =>
    writeFileSync(temporary, JSON.stringify(state), { mode: PRIVATE_FILE }),
  );
}
