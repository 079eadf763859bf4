import { readCacheFile, writeCacheFile } from "../base/cache-file.ts";
import { attempt, isSystemError } from "../base/errors.ts";

/** Raise the number whenever a reader or the masking would give another text. */
const FORMAT = "inkwell past 4";

export function loadList<T>(path: string): T[] {
  return JSON.parse(readCacheFile(path, FORMAT)?.[0]?.toString() ?? "[]");
}

/** Without the cache, the next process only reads it all again. */
export function saveList(path: string, items: Iterable<unknown>): void {
  attempt(() => writeCacheFile(path, FORMAT, [JSON.stringify([...items])]), isSystemError);
}
