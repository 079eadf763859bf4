import { constants, type Dirent, lstatSync, readdirSync, statSync } from "node:fs";
import { copyFile, mkdir, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { allFinished } from "../base/async.ts";
import { systemCode } from "../base/errors.ts";
import { removePath } from "../base/held-files.ts";
import { syncToDisk } from "./durable.ts";
import { isStampReliable, stampOf } from "./entry-files.ts";
import { IGNORE_FILE } from "./hidden/exclusions.ts";
import { readSettings } from "./hidden/settings-file.ts";
import { TOOL_SETTINGS } from "./hidden/tools.ts";
import { realPath } from "./real-path.ts";

const CONCURRENCY = 16;

/** A copy of a file or folder that can be brought up to date at the cost of a stat for each unchanged file. */
export class Mirror {
  /** The symlinks and special files of the last pass, which are not copied. */
  skipped: string[] = [];
  readonly #from: string;
  readonly #to: string;
  readonly #excluded: ReadonlySet<string>;
  readonly #copies = new Map<string, { stamp: string; reliable: boolean; size: number }>();

  constructor(from: string, to: string, excluded: string[] = []) {
    this.#from = realPath(from);
    this.#to = to;
    this.#excluded = new Set(excluded.map(realPath));
  }

  get sizes(): number[] {
    return [...this.#copies.values()].map(({ size }) => size);
  }

  /** Returns whether anything differed. */
  async update(): Promise<boolean> {
    this.skipped = [];
    const present = new Set(this.#filesUnder(""));
    let differed = false;
    for (const path of this.#copies.keys()) {
      if (present.has(path)) continue;
      this.#remove(path);
      differed = true;
    }
    await inParallel(present, async (path) => {
      if (await this.#copy(path)) differed = true;
    });
    return differed;
  }

  async syncToDisk(): Promise<void> {
    const paths = new Set<string>();
    for (const copy of this.#copies.keys()) {
      for (let path = join(this.#to, copy); path !== dirname(this.#to); path = dirname(path)) paths.add(path);
    }
    await inParallel(paths, (path) => syncToDisk(path, { moreFollow: true }));
  }

  async #copy(path: string): Promise<boolean> {
    const [from, to] = [join(this.#from, path), join(this.#to, path)];
    try {
      const stats = lstatSync(from);
      const [stamp, reliable, copied] = [stampOf(stats), isStampReliable(stats), this.#copies.get(path)];
      if (copied?.stamp === stamp && copied.reliable) return false;
      if (copied) this.#remove(path);
      await mkdir(dirname(to), { recursive: true });
      await copyFile(from, to, constants.COPYFILE_FICLONE);
      // Keep the mtime: it is the date of an entry that has none in its frontmatter.
      await utimes(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
      this.#copies.set(path, { stamp, reliable, size: stats.size });
      return copied?.stamp !== stamp;
    } catch (error) {
      if (systemCode(error) !== "ENOENT" || statSync(from, { throwIfNoEntry: false })) throw error;
      this.#remove(path);
      return true;
    }
  }

  #remove(path: string): void {
    removePath(join(this.#to, path), { force: true });
    this.#copies.delete(path);
  }

  /** Of a dot-folder, only the settings that decide which files are hidden are copied. */
  #settingsIn(folder: string, name: string): string[] {
    return TOOL_SETTINGS.filter(({ file }) => file.startsWith(`${name}/`))
      .filter(({ file }) => readSettings(join(this.#from, folder), file))
      .map(({ file }) => join(folder, file));
  }

  *#filesUnder(folder: string): Generator<string> {
    let children: Dirent[];
    try {
      children = readdirSync(join(this.#from, folder), { withFileTypes: true });
    } catch (error) {
      if (systemCode(error) === "ENOTDIR" && !folder) yield "";
      else if (systemCode(error) !== "ENOENT") throw error;
      return;
    }
    for (const child of children) {
      const path = join(folder, child.name);
      if (this.#excluded.has(join(this.#from, path))) continue;
      if (child.name.startsWith(".") && child.name !== IGNORE_FILE)
        yield* this.#settingsIn(folder, child.name);
      else if (child.isDirectory()) yield* this.#filesUnder(path);
      // A name that is not UTF-8 cannot be opened by what it decodes to.
      else if (child.isFile() && !isGarbled(join(this.#from, path))) yield path;
      else this.skipped.push(join(this.#from, path));
    }
  }
}

const isGarbled = (path: string) => path.includes("\ufffd") && !lstatSync(path, { throwIfNoEntry: false });

/** Rejects only once no job is running, so that the caller can clean up. */
async function inParallel(paths: Set<string>, job: (path: string) => Promise<void>): Promise<void> {
  const queue = [...paths];
  const worker = async () => {
    try {
      for (let path = queue.pop(); path !== undefined; path = queue.pop()) await job(path);
    } finally {
      queue.length = 0;
    }
  };
  await allFinished(Array.from({ length: CONCURRENCY }, worker));
}
