import {
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import { ABSENT, attempt, isBug, isError, isSystemError, messageOf, systemCode } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { realPath } from "./real-path.ts";
import { pathInRoot, Root, rootOf } from "./root.ts";

export interface FileContent {
  bytes: Buffer;
  modified: number;
  born: number;
  stamp: string;
}

/** A file or folder that is there and cannot be an entry. */
export interface Skipped {
  skipped: string;
}

export type ScanItem =
  | { kind: "folder"; key: string; path: string; inode: number }
  | { kind: "file"; key: string; stamp: string }
  | ({ kind: "skipped"; key: string } & Skipped);

/** Follows a scan, and can keep it out of a folder. Folders are named by key. */
export interface Survey {
  enters(folder: string): boolean;
  /** Called before any of the folder's files is yielded. */
  listed(folder: string, children: Dirent[]): void;
}

export const isMarkdown = (name: string) => /\.md$/i.test(name);

/** A checkout's own files that are read as entries. They are picked one by one, so their root is never walked. */
export interface Sources {
  root: Root;
  folder: string;
  /** Finds the files afresh, with the folders to watch for them. */
  list(): { files: string[]; folders: string[] };
  /** Whether the last `list` had it. */
  has(path: string): boolean;
  /** By path, files that exist only in memory. */
  virtual: Map<string, FileContent>;
}

/** The folders that hold entries, as one space of keys. */
export class EntryFiles {
  readonly #roots: Map<Root, string>;
  readonly #own: string[];
  readonly #sources: Sources | undefined;

  /** `own` lists Inkwell's other folders, which a scan skips if they lie within a vault. */
  constructor(
    local: string,
    shared: ReadonlyMap<Root, string> = new Map(),
    own: string[] = [],
    sources?: Sources,
  ) {
    this.#sources = sources;
    this.#own = own;
    this.#roots = new Map([[Root.OWN, local], ...shared]);
  }

  pathOf(key: string): string {
    const [root, path] = [rootOf(key), pathInRoot(key)];
    const folder = root === this.#sources?.root ? this.#sources.folder : this.#roots.get(root);
    if (folder === undefined) throw new Error(`no shared repository is named ${root.name}`);
    return join(folder, path);
  }

  /** Whether the key's root is known here: another process may be set up with other shared repositories. */
  covers(key: string): boolean {
    const root = rootOf(key);
    return this.#roots.has(root) || root === this.#sources?.root;
  }

  get rootFolders(): string[] {
    return [...this.#roots.values()];
  }

  /** False if the key reaches its file only through a symlinked folder or by ignoring letter case. */
  isDirect(key: string): boolean {
    const [root, path] = [rootOf(key), pathInRoot(key)];
    return realPath(this.pathOf(key)) === join(realPath(this.pathOf(root.keyOf(""))), path);
  }

  /** None if there is no such file. */
  read(key: string): FileContent | Skipped | undefined {
    const path = this.pathOf(key);
    if (rootOf(key).isReadOnly && !this.#sources?.has(pathInRoot(key)))
      return this.#sources?.virtual.get(pathInRoot(key));
    // Checking out another branch can turn any folder into a link.
    if (rootOf(key).isInCheckout && realPath(dirname(path)) !== dirname(path)) return undefined;
    try {
      // Stat first: if the file changes in between, the stamp is the old one and it is read again.
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) return linkOutside(path, this.pathOf(rootOf(key).keyOf("")));
      if (!stats?.isFile()) return undefined;
      if (stats.size > LIMITS.entryBytes) return { skipped: "it is over the limit of 2 MB; split it" };
      return {
        bytes: readFileSync(path),
        modified: stats.mtimeMs,
        born: stats.birthtimeMs,
        stamp: isStampReliable(stats) ? stampOf(stats) : "",
      };
    } catch (error) {
      return isError(error, ABSENT) ? undefined : unreadable(error);
    }
  }

  /** None if there is no such file, or it cannot be an entry. */
  bytesOf(key: string): Buffer | undefined {
    const file = this.read(key);
    return file && "bytes" in file ? file.bytes : undefined;
  }

  /** Yields every Markdown file, and every folder before it is listed, so that a watch can be set up first. */
  *scan(survey?: Survey): Generator<ScanItem> {
    if (this.#sources) yield* scanSources(this.#sources);
    const own = new Set(this.#own.map(realPath));
    for (const [root, top] of this.#roots) {
      const realTop = realPath(top);
      if (realTop !== top && root.isRepository) continue;
      const folders = [""];
      for (const folder of folders) {
        if (folder && own.has(join(realTop, folder.slice(0, -1)))) continue;
        if (survey && !survey.enters(root.keyOf(folder))) continue;
        const path = join(top, folder);
        let children: Dirent[];
        try {
          yield { kind: "folder", key: root.keyOf(folder), path, inode: statSync(path).ino };
          children = readdirSync(path, { withFileTypes: true });
        } catch (error) {
          if (!isError(error, ABSENT))
            yield { kind: "skipped", key: root.keyOf(folder), ...unreadable(error) };
          continue;
        }
        survey?.listed(root.keyOf(folder), children);
        for (const child of children) {
          if (child.name.startsWith(".")) continue;
          if (child.isDirectory()) folders.push(`${folder}${child.name}/`);
          else {
            const item = scanFile(child, root.keyOf(folder + child.name), path + sep + child.name, top);
            if (item) yield item;
          }
        }
      }
    }
  }
}

function* scanSources({ root, folder, list, virtual }: Sources): Generator<ScanItem> {
  const { files, folders } = list();
  for (const path of [...folders, ...files]) {
    const [key, stats] = [root.keyOf(path), lstatSync(join(folder, path), { throwIfNoEntry: false })];
    if (stats?.isDirectory()) yield { kind: "folder", key, path: join(folder, path), inode: stats.ino };
    else if (stats) yield { kind: "file", key, stamp: stampOf(stats) };
  }
  for (const [path, { stamp }] of virtual) yield { kind: "file", key: root.keyOf(path), stamp };
}

function scanFile(child: Dirent, key: string, path: string, root: string): ScanItem | undefined {
  if (child.isSymbolicLink()) {
    const outside = linkOutside(path, root);
    return outside && { kind: "skipped", key, ...outside };
  }
  if (!isMarkdown(child.name)) return undefined;
  try {
    const stats = lstatSync(path);
    return stats.isFile() ? { kind: "file", key, stamp: stampOf(stats) } : undefined;
  } catch (error) {
    if (!isError(error, ABSENT)) return { kind: "skipped", key, ...unreadable(error) };
    const isGarbled = child.name.includes("\ufffd");
    return isGarbled ? { kind: "skipped", key, skipped: "its name is not UTF-8; rename it" } : undefined;
  }
}

/** Why a symlink is skipped. One that stays inside the folder needs no report: its target is scanned anyway. */
function linkOutside(path: string, root: string): Skipped | undefined {
  const isInside = attempt(
    () => `${realpathSync(path)}${sep}`.startsWith(realpathSync(root) + sep),
    isSystemError,
  );
  if (isInside === undefined) return { skipped: "it is a symlink to nothing; remove it" };
  return isInside
    ? undefined
    : { skipped: "it is a symlink that leaves the folder; copy its target in, or remove it" };
}

function unreadable(error: unknown): Skipped {
  if (isBug(error) && !isSystemError(error)) throw error;
  return { skipped: `it cannot be read (${systemCode(error) ?? messageOf(error)}); check its permissions` };
}

export function stampOf({ mtimeMs, ctimeMs, size, ino }: Stats): string {
  return `${mtimeMs}:${ctimeMs}:${size}:${ino}`;
}

/** False for a file that has just changed: another change in the same clock tick would leave the same stamp. */
export function isStampReliable({ ctimeMs }: Stats): boolean {
  return Math.abs(Date.now() - ctimeMs) > (ctimeMs % 1000 === 0 ? 2000 : 20);
}
