import { readFileSync, renameSync, writeFileSync } from "node:fs";

// Small JSON files in the clone's `.git/inkwell/`. Losing one loses no knowledge.

export function readNote<T extends object>(path: string): Partial<T> {
  try {
    return JSON.parse(readFileSync(path, "utf8")) ?? {};
  } catch {
    return {};
  }
}

export function writeNote(path: string, note: object): void {
  const temporary = `${path}.${process.pid}.tmp`;
  writeFileSync(temporary, JSON.stringify(note));
  renameSync(temporary, path);
}
