import { type Dirent, lstatSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { attempt, isSystemError } from "./errors.ts";

// For files that the caller can do without: one that cannot be read counts as missing.

export function readText(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8"), isSystemError);
}

export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder), isSystemError) ?? [];
}

export function listFolder(path: string): Dirent[] {
  return attempt(() => readdirSync(path, { withFileTypes: true }), isSystemError) ?? [];
}

export function lstatOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }), isSystemError);
}

/** Follows symlinks. */
export function statOf(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }), isSystemError);
}
