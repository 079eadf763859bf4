import { type FSWatcher, watch } from "node:fs";
import { basename } from "node:path";
import { isBug } from "../base/errors.ts";
import { statOf } from "../base/files.ts";
import { realPath } from "./real-path.ts";

/** Events are only hints: some are dropped in bursts, and a rename can report the wrong file. It never polls. */
export class FolderWatcher {
  readonly #onEvent: (key: string) => void;
  readonly #watches = new Map<string, { inode: number; watcher: FSWatcher }>();
  #failed = false;

  constructor(onEvent: (key: string) => void) {
    this.#onEvent = onEvent;
  }

  add({ key, path, inode }: { key: string; path: string; inode: number }): void {
    if (this.#watches.get(path)?.inode === inode) return;
    if (this.#watches.has(path)) {
      // Deno closes a watch late, so a new one now would watch the old folder. The event triggers a scan, which
      // retries.
      this.#drop(path);
      this.#onEvent(key);
      return;
    }
    const ownName = basename(realPath(path));
    try {
      const watcher = watch(path, { persistent: false }, (event, name) => {
        // The folder itself may have been removed, and a new one can reuse its inode.
        const held = this.#watches.get(path);
        if (held && event === "rename" && (!name || name === ownName)) held.inode = -1;
        this.#onEvent(key + (name ?? ""));
      });
      watcher.on("error", () => {
        this.#drop(path);
        this.#onEvent(key);
      });
      this.#watches.set(path, { inode, watcher });
    } catch (error) {
      // The folder has gone, or the system has no watches left. Not every runtime gives that a code.
      if (isBug(error)) throw error;
      this.#failed = true;
    }
  }

  keepOnly(paths: ReadonlySet<string>): void {
    for (const path of this.#watches.keys()) if (!paths.has(path)) this.#drop(path);
    this.#failed = this.#watches.size < paths.size;
  }

  /** False if a folder does not exist yet or was swapped for another, or the system has no watches left. */
  covers(roots: string[]): boolean {
    const isWatched = (root: string) =>
      this.#watches.has(root) && this.#watches.get(root)?.inode === statOf(root)?.ino;
    return !this.#failed && roots.every(isWatched);
  }

  close(): void {
    this.keepOnly(new Set());
  }

  #drop(path: string): void {
    this.#watches.get(path)?.watcher.close();
    this.#watches.delete(path);
  }
}
