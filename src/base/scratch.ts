import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removePath } from "./held-files.ts";

/** Runs `job` with a new, empty folder, and deletes that afterwards. */
export function inScratchFolder<T>(job: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "inkwell-"));
  return job(folder).finally(() => removePath(folder, { recursive: true, force: true }));
}
