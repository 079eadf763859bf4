import { lstatSync, readFileSync, type Stats } from "node:fs";
import { systemCode } from "../../base/errors.ts";
import { LARGEST_SOURCE } from "../source/index.ts";

/** There is no such file, or there could be none: a file stands in place of a folder, or the name is too long. */
export const isAbsent = (error: unknown) =>
  ["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"].includes(systemCode(error) ?? "");

export const isDenied = (error: unknown) => ["EACCES", "EPERM", "EBUSY"].includes(systemCode(error) ?? "");

/** Changes whenever the file does; empty if there is none. */
export function stampOf(path: string): string {
  try {
    const stats = statsOf(path);
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
  } catch (error) {
    // A file in a folder that may not be entered has not gone.
    if (isDenied(error)) return "denied";
    throw error;
  }
}

export const changeTimeOf = (stamp: string) => Number(stamp.slice(stamp.lastIndexOf(" ") + 1));

/** File times come from a coarser clock than `Date.now`, hence the margin. */
export const isOlderThan = (changeTime: number, time: number) => changeTime < time - 10;

/** None for what is no plain file, since a link may lead out of the checkout, and for a huge one. */
export function readPlainFile(path: string): Buffer | undefined {
  const stats = statsOf(path);
  return stats?.isFile() && stats.size <= LARGEST_SOURCE ? unlessAbsent(() => readFileSync(path)) : undefined;
}

function statsOf(path: string): Stats | undefined {
  return unlessAbsent(() => lstatSync(path, { throwIfNoEntry: false }));
}

function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}
