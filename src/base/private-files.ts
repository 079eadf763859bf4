import { chmodSync, mkdirSync, statSync } from "node:fs";
import { attempt, isSystemError } from "./errors.ts";

// Indexes, logs and history contain the entries' text, so only their owner may read them.

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Removes group and other permissions from an existing file or folder. */
export function keepPrivate(path: string): void {
  // It may be another user's, or on a disk that is read-only or has no modes.
  attempt(() => {
    const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
    if (mode & 0o077) chmodSync(path, mode & 0o700);
  }, isSystemError);
}
