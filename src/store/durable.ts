import { randomUUID } from "node:crypto";
import { chmodSync, chownSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { attempt, ignoring, ioError, isSystemError, systemCode } from "../base/errors.ts";
import { namesIn } from "../base/files.ts";
import { removePath, renamePath } from "../base/held-files.ts";
import { makePrivateFolder, PRIVATE_FILE, PRIVATE_FOLDER } from "../base/private-files.ts";
import { syncFully } from "../runtime/full-sync.ts";

export interface WriteOptions {
  /** Runs just before the rename, and throws to abort it. */
  lastCheck?(): void;
  /** Creates the file, and any missing parent, owner-only. A file that is replaced keeps its mode. */
  isPrivate?: boolean;
}

const ATTEMPTS = 5;

/**
 * Replaces and removes files atomically: a crash leaves the old bytes or the new, and the change is fsynced
 * before a call returns. Use it only under the store's lock.
 */
export class DurableWriter {
  readonly #state: string;
  /** Folders on another file system, which no rename from `state/` reaches. */
  readonly #distant = new Set<string>();

  constructor(stateFolder: string) {
    this.#state = stateFolder;
  }

  async write(path: string, bytes: Uint8Array, options: WriteOptions = {}): Promise<void> {
    const folder = dirname(path);
    for (let attempt = 1; ; attempt++) {
      try {
        makePrivateFolder(this.#state);
        await makeFolder(folder, options.isPrivate ? PRIVATE_FOLDER : undefined);
        if (this.#distant.has(folder)) await this.#replaceFromBeside(path, bytes, options);
        // The temporary file is in `state/`, so that a crash leaves nothing in the user's folder.
        else await replace(join(this.#state, `${randomUUID()}.tmp`), path, bytes, options);
        break;
      } catch (error) {
        const code = systemCode(error);
        if (code === "EXDEV") this.#distant.add(folder);
        // ENOENT: someone deleted `state/`, and the temporary file with it.
        if (attempt === ATTEMPTS || (code !== "EXDEV" && code !== "ENOENT")) throw error;
      }
    }
    await syncToDisk(folder);
  }

  async remove(path: string, lastCheck: () => void): Promise<void> {
    removePath(path, {}, lastCheck);
    await syncToDisk(dirname(path));
  }

  /** The temporary files in `state/`. While the caller holds the lock, all of them are from crashed writers. */
  leftovers(): string[] {
    return namesIn(this.#state).filter((name) => /\.(?:tmp|beside)$/.test(name));
  }

  sweep(): void {
    for (const name of this.leftovers()) {
      const path = join(this.#state, name);
      if (name.endsWith(".beside") && existsSync(path)) {
        const temporary = besideIn(readFileSync(path, "utf8"), name.replace(".beside", ""));
        if (existsSync(temporary)) removePath(temporary, { force: true });
      }
      removePath(path, { force: true });
    }
  }

  /** Uses a temporary file next to the target. A `.beside` file in `state/` tells `sweep` where it is. */
  async #replaceFromBeside(path: string, bytes: Uint8Array, options: WriteOptions): Promise<void> {
    const name = randomUUID();
    const note = join(this.#state, `${name}.beside`);
    try {
      writeFileSync(note, dirname(path));
      await replace(besideIn(dirname(path), name), path, bytes, options);
    } finally {
      removePath(note, { force: true });
    }
  }
}

const besideIn = (folder: string, name: string) => join(folder, `.inkwell-${name}.tmp`);

async function replace(temporary: string, path: string, bytes: Uint8Array, options: WriteOptions) {
  const old = statSync(path, { throwIfNoEntry: false });
  // A rename would bypass the file's read-only mode, which only root may do.
  if (old && !(old.mode & 0o200) && process.getuid?.() !== 0)
    throw ioError(`${path} is read-only; make it writable and try again.`);
  const file = await open(temporary, "wx", (old?.mode ?? (options.isPrivate ? PRIVATE_FILE : 0o666)) & 0o777);
  try {
    await file
      .writeFile(bytes)
      .then(() => syncFully(file))
      .finally(() => file.close());
    // Only root may change the owner, and some file systems have neither modes nor owners.
    if (old) attempt(() => chmodSync(temporary, old.mode & 0o777), isSystemError);
    if (old) attempt(() => chownSync(temporary, old.uid, old.gid), isSystemError);
    renamePath(temporary, path, options.lastCheck);
  } catch (error) {
    removePath(temporary, { force: true });
    throw error;
  }
}

async function makeFolder(path: string, mode?: number): Promise<void> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  await makeFolder(dirname(path), mode);
  mkdirSync(path, { recursive: true, mode });
  await syncToDisk(dirname(path));
}

/** Fsyncs a file or a folder. With `moreFollow`, emptying the drive's cache is left to a later call. */
export async function syncToDisk(path: string, { moreFollow = false } = {}): Promise<void> {
  // Windows syncs no folder, and no file that is open only for reading.
  if (process.platform === "win32") return;
  await using handle = await open(path, "r");
  // Some network file systems cannot sync a folder.
  await (moreFollow ? handle.sync() : syncFully(handle)).catch(ignoring(["EINVAL", "ENOTSUP"]));
}
