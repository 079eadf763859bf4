import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";

/** With symlinks resolved, as far as the path exists. */
export function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path), isSystemError);
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}
