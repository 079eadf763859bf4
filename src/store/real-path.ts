import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";

/** The folders above a path from the top down, and then the path itself. */
export function withAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [...withAncestors(dirname(path)), path];
}

/** With symlinks resolved, as far as the path exists. */
export function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path), isSystemError);
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}
