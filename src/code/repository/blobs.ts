import { inSlices, letOthersRun, Queue } from "../../base/async.ts";
import { memoised } from "../../base/collections.ts";
import { isText, kindOf, Source } from "../source/index.ts";
import { CannotCheck } from "../unchecked.ts";
import { CommitFiles } from "./commit-files.ts";
import { isDenied } from "./disk.ts";
import type { Git } from "./git.ts";
import { FilterTable, filterOf, loadFilters, saveFilters, type WordFilter } from "./word-filters.ts";

/** One version of a file. */
export interface Blob {
  path: string;
  /** Git's id of the content or, for an uncommitted file, `UNCOMMITTED` and its stamp. */
  id: string;
  /** Reads it from the working tree, which is quicker than asking git. */
  fromDisk?(): Buffer | undefined;
}

export const UNCOMMITTED = "uncommitted ";
/** Whether it is git's id of a content. */
export const isCommitted = (id = "") => /^\w+$/.test(id);

const NO_WORDS: WordFilter = new Uint8Array();
const READ_AT_ONCE = 500;
const CACHED_CHARACTERS = 24_000_000;
/** A larger JSON or YAML file holds data, such as a log, in which a name may live on long after the code. */
const LARGEST_CONFIG = 64 * 1024;
/** Fewer new filters than this are built again sooner than all are saved. */
const WORTH_SAVING = 200;

/** Reads the versions of a repository's files, and keeps what it has learnt of each. */
export class Blobs {
  /** Whether a path is that of one of Inkwell's own files, which are never read. */
  readonly isOwn: (path: string) => boolean;
  readonly commits: CommitFiles;
  readonly table = new FilterTable();
  readonly #git: Git;
  readonly #cachePath: string;
  /** By id. The same content may be at several paths. */
  readonly #sources = new Map<string, Source[]>();
  readonly #indexing = new Queue();
  #cachedCharacters = 0;
  #filters: Map<string, WordFilter> | undefined;
  #unsaved = 0;

  constructor(git: Git, cachePath: string, isOwn: (path: string) => boolean) {
    this.isOwn = memoised(isOwn);
    this.commits = new CommitFiles(git);
    this.#git = git;
    this.#cachePath = cachePath;
  }

  /** In the same order: none for a file that is binary or huge, and the cause for one that cannot be had. */
  async sources(blobs: Blob[]): Promise<(Source | CannotCheck | undefined)[]> {
    const known = blobs.map(({ id, path }) => this.#sources.get(id)?.find((source) => source.path === path));
    if (!known.includes(undefined)) return known;
    const contents = await this.#contents(blobs.filter((_, i) => !known[i]));
    return blobs.map(({ id, path }, i) => {
      const bytes = contents.get(id);
      if (bytes instanceof CannotCheck) return bytes;
      return known[i] ?? (bytes && this.#keep(id, new Source(path, bytes)));
    });
  }

  /** False if a partial clone lacks any of them. */
  async hasAll(ids: string[]): Promise<boolean> {
    const committed = ids.filter(isCommitted);
    return (await this.#git.fetchedAmong(committed)).length === committed.length;
  }

  /** The numbers in `table` of their filters. The first call for a repository reads every file. */
  filters(blobs: Blob[]): Promise<number[]> {
    return this.#indexing.run(async () => {
      this.#filters ??= loadFilters(this.#cachePath);
      const filters = this.#filters;
      const missing = blobs.filter(({ id }) => !filters.has(id));
      for (let at = 0; at < missing.length; at += READ_AT_ONCE) {
        const batch = missing.slice(at, at + READ_AT_ONCE);
        const contents = await this.#contents(batch);
        await inSlices(batch, ({ id, path }) => {
          const bytes = contents.get(id);
          // What cannot be read now may be later, or in another clone that shares the cache.
          if (bytes instanceof CannotCheck) return;
          this.#unsaved++;
          const isData = bytes && bytes.length > LARGEST_CONFIG && kindOf(path) === "config";
          filters.set(id, filterOf(bytes && !isData ? bytes : new Uint8Array()));
        });
        await letOthersRun();
      }
      if (this.#unsaved >= WORTH_SAVING) {
        this.#unsaved = 0;
        saveFilters(
          this.#cachePath,
          [...filters].filter(([id]) => !id.startsWith(UNCOMMITTED)),
        );
      }
      return blobs.map(({ id }) => this.table.numberOf(filters.get(id) ?? NO_WORDS));
    });
  }

  async #contents(blobs: Blob[]): Promise<Map<string, Buffer | CannotCheck>> {
    const contents = new Map<string, Buffer | CannotCheck>();
    const others = new Set<string>();
    for (const blob of blobs) {
      const bytes = fromDisk(blob);
      if (isCommitted(blob.id) && !Buffer.isBuffer(bytes)) others.add(blob.id);
      else if (bytes) contents.set(blob.id, bytes);
    }
    const fetched = await this.#git.fetchedAmong([...others]);
    const lack = fetched.length < others.size && new CannotCheck("partial_clone");
    if (lack)
      for (const id of others.difference(new Set(fetched))) if (!contents.has(id)) contents.set(id, lack);
    // A file that has a filter is known to be small.
    const small = fetched.every((id) => this.#filters?.get(id)?.length)
      ? fetched
      : await this.#git.smallAmong(fetched);
    const all = [
      ...contents,
      ...(await this.#git.contents(small)).map((bytes, i) => [small[i] as string, bytes] as const),
    ];
    return new Map(all.filter(([, bytes]) => bytes instanceof CannotCheck || isText(bytes)));
  }

  #keep(id: string, source: Source): Source {
    this.#sources.set(id, [...(this.#sources.get(id) ?? []), source]);
    this.#cachedCharacters += source.text.length;
    for (const [oldest, sources] of this.#sources) {
      if (this.#cachedCharacters <= CACHED_CHARACTERS) break;
      this.#sources.delete(oldest);
      for (const { text } of sources) this.#cachedCharacters -= text.length;
    }
    return source;
  }
}

function fromDisk(blob: Blob): Buffer | CannotCheck | undefined {
  try {
    return blob.fromDisk?.();
  } catch (error) {
    if (!isDenied(error)) throw error;
    return new CannotCheck("unreadable", `${blob.path} cannot be read; check its permissions.`);
  }
}
