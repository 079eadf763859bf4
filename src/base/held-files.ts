import { existsSync, type RmOptions, renameSync, rmSync } from "node:fs";
import { isError } from "./errors.ts";

// Windows refuses to rename or delete a file that a virus scanner, an indexer or any reader has open, and a
// folder with such a file in it. Elsewhere, a Windows share reports the same as EBUSY.
const HELD = process.platform === "win32" ? ["EBUSY", "EPERM", "EACCES", "ENOTEMPTY"] : ["EBUSY"];
const PAUSES_MS = [5, 10, 20, 40, 75, 150, 300, 400, 500, 500];

/** Repeats a rename or a deletion for 2 seconds while another program holds the file. */
function whenReleased(change: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      change();
      return;
    } catch (error) {
      if (!isError(error, HELD)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  change();
}

/** `lastCheck` throws to abort. It runs before every try, since whoever holds the file may be saving it. */
export function renamePath(from: string, to: string, lastCheck?: () => void): void {
  whenReleased(() => {
    lastCheck?.();
    renameSync(from, to);
  });
}

/** Has `write` fill a temporary file, then renames that to `path`, so that no reader sees half of it. */
export function writeAtomically(
  path: string,
  write: (temporary: string) => void,
  lastCheck?: () => void,
): void {
  const temporary = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    write(temporary);
    renamePath(temporary, path, lastCheck);
  } catch (error) {
    if (existsSync(temporary)) removePath(temporary);
    throw error;
  }
}

export function removePath(path: string, options?: RmOptions, lastCheck?: () => void): void {
  whenReleased(() => {
    lastCheck?.();
    rmSync(path, options);
  });
}
