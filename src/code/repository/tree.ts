import { posix } from "node:path";
import { kindOf, Source } from "../source/index.ts";
import { CannotCheck } from "../unchecked.ts";
import { Answers } from "./answers.ts";
import type { Blob, Blobs } from "./blobs.ts";
import { declarationTest, type WordFilter, wordTest } from "./word-filters.ts";

/** The files of a commit or of the working tree. Ignored files are not among them. */
export class Tree {
  /** The content id of each path; empty for what is never read. */
  readonly files: ReadonlyMap<string, string>;
  readonly #blobs: Blobs;
  readonly #readFromDisk: ((path: string) => Buffer | undefined) | undefined;
  #byName: Map<string, string[]> | undefined;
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
    return this.files.has(path) || this.endingIn(path).includes(path);
  }

  /** The files and folders whose last steps are `ending`. */
  endingIn(ending: string): string[] {
    this.#byName ??= byName(this.files.keys());
    const named = this.#byName.get(posix.basename(ending)) ?? [];
    return named.filter((path) => path === ending || path.endsWith(`/${ending}`));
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
  async pathsWith(text: string): Promise<{ all: string[]; declaring: string[] }> {
    const { paths, filters } = await this.index();
    const [mayHold, mayDeclare] = [wordTest(text), declarationTest(text)];
    const [all, declaring]: [string[], string[]] = [[], []];
    for (let i = 0; i < filters.length; i++) {
      if (!mayHold(filters[i] as WordFilter)) continue;
      all.push(paths[i] as string);
      if (mayDeclare(filters[i] as WordFilter)) declaring.push(paths[i] as string);
    }
    return { all, declaring };
  }

  index(): Promise<{ paths: string[]; filters: WordFilter[] }> {
    return this.#answers.once("index", async () => {
      const paths = this.#codePaths();
      return { paths, filters: await this.#blobs.filters(paths.map((path) => this.#blobAt(path))) };
    });
  }

  #codePaths(): string[] {
    return [...this.files.keys()].filter(
      (path) => !["prose", "generated"].includes(kindOf(path)) && !this.#blobs.isOwn(path),
    );
  }

  #read(paths: string[]) {
    const readable = paths.filter((path) => this.files.get(path) && !this.#blobs.isOwn(path));
    return this.#blobs.sources(readable.map((path) => this.#blobAt(path)));
  }

  #blobAt(path: string): Blob {
    const [id, read] = [this.files.get(path) ?? "", this.#readFromDisk];
    return { path, id, fromDisk: read && id ? () => read(path) : undefined };
  }
}

function byName(files: Iterable<string>): Map<string, string[]> {
  const paths = new Set<string>();
  for (const file of files)
    for (let path = file; path && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf("/"))))
      paths.add(path);
  return Map.groupBy(paths, (path) => path.slice(path.lastIndexOf("/") + 1));
}
