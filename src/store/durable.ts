import { chmodSync, chownSync, mkdirSync, renameSync, rmSync, statSync, unlinkSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InkwellError, systemCode } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";

/**
 * Replaces and removes files so that a crash leaves the old bytes or the new, and a return means
 * that they are on disk. Only the holder of the store's lock uses it, so one temporary name does,
 * and crashes cannot pile them up.
 */
export class DurableWriter {
  readonly #state: string;

  constructor(stateFolder: string) {
    this.#state = stateFolder;
  }

  /** `lastCheck` runs just before the rename, and throws to call it off. */
  async write(path: string, bytes: Uint8Array, lastCheck: () => void = () => {}): Promise<void> {
    await makeFolder(dirname(path));
    mkdirSync(this.#state, { recursive: true });
    try {
      // Outside the user's folder, so that a crash leaves nothing there.
      await replace(join(this.#state, "write.tmp"), path, bytes, lastCheck);
    } catch (error) {
      if (systemCode(error) !== "EXDEV") throw error;
      await replace(this.#neighbourOf(path), path, bytes, lastCheck);
    }
    await syncFolder(dirname(path));
  }

  async remove(path: string, lastCheck: () => void): Promise<void> {
    lastCheck();
    unlinkSync(path);
    await syncFolder(dirname(path));
  }

  /** Removes what a writer may have left if it died while writing `path`. */
  sweep(path: string): void {
    for (const leftover of [this.#neighbourOf(path), join(this.#state, "write.tmp")]) {
      if (statSync(leftover, { throwIfNoEntry: false })) rmSync(leftover, { force: true });
    }
  }

  #neighbourOf(path: string): string {
    return join(dirname(path), `.inkwell-${shortHash(this.#state)}.tmp`);
  }
}

async function replace(
  temporary: string,
  path: string,
  bytes: Uint8Array,
  lastCheck: () => void,
): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  // A rename would get past the file's own mode.
  if (old && !(old.mode & 0o200)) {
    throw new InkwellError("io", `${path} is read-only; make it writable and try again.`);
  }
  try {
    rmSync(temporary, { force: true });
    const file = await open(temporary, "wx");
    try {
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    if (old) keepOwnership(temporary, old);
    lastCheck();
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function keepOwnership(path: string, { mode, uid, gid }: { mode: number; uid: number; gid: number }): void {
  try {
    chmodSync(path, mode & 0o777);
    chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away, and some file systems have neither modes nor owners.
  }
}

async function makeFolder(path: string): Promise<void> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  await makeFolder(dirname(path));
  mkdirSync(path, { recursive: true });
  await syncFolder(dirname(path));
}

async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  try {
    await folder.sync();
  } catch (error) {
    // Some network file systems cannot sync a folder.
    if (!["EINVAL", "ENOTSUP"].includes(systemCode(error) ?? "")) throw error;
  } finally {
    await folder.close();
  }
}
