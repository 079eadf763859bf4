import { kindOf, Source } from "../source/index.ts";
import { CannotCheck } from "../unchecked.ts";
import { Answers } from "./answers.ts";
import type { Blob, Blobs } from "./blobs.ts";
import { type ReadKind, trackRead } from "./reads.ts";
import { hashesOf } from "./word-filters.ts";

/** The files that may hold some words, and those of them that may declare the last. */
export interface Holders {
  all: string[];
  declaring: string[];
}

const MOST_HOLDERS_KEPT = 10_000;

/** The files of a commit or of the working tree. Ignored files are not among them. */
export class Tree {
  /** The content id of each path; empty for what is never read. */
  readonly files: ReadonlyMap<string, string>;
  readonly #blobs: Blobs;
  readonly #readFromDisk: ((path: string) => Buffer | undefined) | undefined;
  #byStem: Map<string, string[]> | undefined;
  #index: { paths: string[]; filters: number[] } | undefined;
  readonly #holders = new Map<string, Holders>();
  readonly #answers = new Answers();

  constructor(
    files: ReadonlyMap<string, string>,
    blobs: Blobs,
    readFromDisk?: (path: string) => Buffer | undefined,
  ) {
    this.files = files;
    this.#blobs = blobs;
    this.#readFromDisk = readFromDisk;
  }

  /** A file or a folder. */
  has(path: string): boolean {
    this.#track("file", path);
    return this.files.has(path) || this.#withStem(stemOf(path)).includes(path);
  }

  /** The files and folders whose last steps are `ending`. */
  endingIn(ending: string): string[] {
    return this.withStem(stemOf(ending)).filter((path) => path === ending || path.endsWith(`/${ending}`));
  }

  /** The files and folders of that name, whatever their extension. */
  withStem(stem: string): string[] {
    this.#track("name", stem);
    return this.#withStem(stem);
  }

  /** Leaves out those that are absent, binary or huge, or cannot be had. */
  async sources(paths: string[]): Promise<Source[]> {
    return (await this.#read(paths)).filter((source) => source instanceof Source);
  }

  /** None if it is absent, binary or huge. Throws if it cannot be had. */
  async source(path: string): Promise<Source | undefined> {
    const [source] = await this.#read([path]);
    if (source instanceof CannotCheck) throw source;
    return source;
  }

  /** False if a partial clone lacks some of the code. A name that is found nowhere may then still be there. */
  isWhole(): Promise<boolean> {
    return this.#answers.once("whole", () =>
      this.#blobs.hasAll(this.#codePaths().map((path) => this.#blobAt(path).id)),
    );
  }

  /** The files that may hold every word of `text`, prose and generated files aside. */
  pathsWith(text: string): Promise<Holders> {
    return this.pathsWithHashes(hashesOf(text));
  }

  async pathsWithHashes(words: string): Promise<Holders> {
    this.#track("words", words);
    const known = this.#holders.get(words);
    if (known) return known;
    const { paths, filters } = await this.index();
    const { all, declaring } = this.#blobs.table.holders(filters, words);
    const pathAt = (place: number) => paths[place] as string;
    const holders = { all: all.map(pathAt), declaring: declaring.map(pathAt) };
    if (this.#holders.size > MOST_HOLDERS_KEPT) this.#holders.clear();
    this.#holders.set(words, holders);
    return holders;
  }

  /** A test for whether any file that differs between the two trees may hold some words, in either version. */
  async changedFilesTest(other: Tree): Promise<(words: string) => boolean> {
    const onlyIn = (tree: Tree, rest: Tree) =>
      tree
        .#codePaths()
        .flatMap((path) => (tree.files.get(path) === rest.files.get(path) ? [] : tree.#blobAt(path)));
    const filters = await this.#blobs.filters([...onlyIn(this, other), ...onlyIn(other, this)]);
    return (words) => this.#blobs.table.holders(filters, words).all.length > 0;
  }

  async index(): Promise<{ paths: string[]; filters: number[] }> {
    this.#index ??= await this.#answers.once("index", async () => {
      const paths = this.#codePaths();
      return { paths, filters: await this.#blobs.filters(paths.map((path) => this.#blobAt(path))) };
    });
    return this.#index;
  }

  /** Only the working tree can change. */
  #track(kind: ReadKind, name: string): void {
    if (this.#readFromDisk) trackRead(kind, name);
  }

  #withStem(stem: string): string[] {
    this.#byStem ??= Map.groupBy(foldersAndFiles(this.files.keys()), stemOf);
    return this.#byStem.get(stem) ?? [];
  }

  #codePaths(): string[] {
    return [...this.files.keys()].filter(
      (path) => !["prose", "generated"].includes(kindOf(path)) && !this.#blobs.isOwn(path),
    );
  }

  #read(paths: string[]) {
    for (const path of paths) this.#track("file", path);
    const readable = paths.filter((path) => this.files.get(path) && !this.#blobs.isOwn(path));
    return this.#blobs.sources(readable.map((path) => this.#blobAt(path)));
  }

  #blobAt(path: string): Blob {
    const [id, read] = [this.files.get(path) ?? "", this.#readFromDisk];
    return { path, id, fromDisk: read && id ? () => read(path) : undefined };
  }
}

/** A file's name without its extension. */
export function stemOf(path: string): string {
  const [start, dot] = [path.lastIndexOf("/") + 1, path.lastIndexOf(".")];
  return path.slice(start, dot > start ? dot : undefined);
}

export function foldersAndFiles(files: Iterable<string>): Set<string> {
  const paths = new Set<string>();
  for (const file of files)
    for (let path = file; path && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf("/"))))
      paths.add(path);
  return paths;
}
