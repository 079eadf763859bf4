import { join } from "node:path";
import { IO_FAILURE, isError } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";
import { userCacheFolder } from "../runtime/assets.ts";
import { loadFlock, type TryLock } from "../runtime/flock.ts";
import { FileLock, waitForLock } from "./file-lock.ts";
import { realPath, withAncestors } from "./real-path.ts";

let loading: Promise<TryLock> | undefined;

/**
 * Runs `job` with the folders of entries themselves locked. Stores with different data paths can
 * serve one vault, and the vault is all that they share. The lock leaves no file in it.
 * One vault can lie inside another, so each folder above is locked too, in shared mode.
 */
export async function withFolderLocks<T>(folders: string[], job: () => Promise<T>): Promise<T> {
  loading ??= process.platform === "win32" ? Promise.resolve(lockInUserCache) : loadFlock();
  const tryLock = await loading;
  const releases: (() => void)[] = [];
  const own = new Set(folders.map(realPath));
  try {
    // Sorted, to avoid deadlock.
    for (const folder of [...new Set([...own].flatMap(withAncestors))].sort())
      releases.push(await waitForLock(() => lockIfPossible(tryLock, folder, own.has(folder))));
    return await job();
  } finally {
    for (const release of releases) release();
  }
}

/** A missing folder, or a file system without locks, is skipped; the data path's lock still applies. */
function lockIfPossible(tryLock: TryLock, folder: string, isExclusive: boolean): ReturnType<TryLock> {
  try {
    return tryLock(folder, isExclusive);
  } catch (error) {
    if (!isError(error, IO_FAILURE)) throw error;
    return () => {};
  }
}

function lockInUserCache(folder: string, isExclusive: boolean): ReturnType<TryLock> {
  const lock = new FileLock(join(userCacheFolder(), "locks", shortHash(folder.toLowerCase())));
  if (lock.tryAcquire(isExclusive)) return () => lock.close();
  lock.close();
  return undefined;
}
