import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isError, isSystemError } from "../../base/errors.ts";
import { realPath } from "../real-path.ts";

const MOST_BYTES = 256 * 1024;

/** The text of a settings file in a folder of notes; empty if it is absent, and none if it is too large, unreadable or behind a symlink. */
export function readSettings(folder: string, name: string): string | undefined {
  const path = join(realPath(folder), name);
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return "";
    if (!stats.isFile() || stats.size > MOST_BYTES || realPath(path) !== path) return undefined;
    return readFileSync(path, "utf8").replace(/^\ufeff/, "");
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return isError(error, "ENOTDIR") ? "" : undefined;
  }
}
