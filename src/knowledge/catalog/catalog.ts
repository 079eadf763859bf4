import { MultiMap } from "../../base/multimap.ts";
import { compareText, fold } from "../../base/text.ts";
import { type Entry, fileStem } from "../../entry/entry.ts";
import type { Link } from "../../entry/links.ts";
import { rulesOf, type Schema } from "../../entry/schema.ts";
import { Identity } from "./identity.ts";

const SHORTEST_PREFIX = 4;

/** The secondary indexes, each with the names under which it lists an entry. */
const LOOKUPS = {
  claimStart: (entry: Entry) => [entry.claim.slice(0, SHORTEST_PREFIX)],
  title: (entry: Entry) => (entry.wholeTitle ? [entry.title, entry.wholeTitle] : [entry.title]).map(fold),
  alias: (entry: Entry) => entry.aliases?.map(fold),
  firstHeading: (entry: Entry) => (entry.firstHeading ? [fold(entry.firstHeading)] : undefined),
  fileName: (entry: Entry) => [fold(fileStem(entry.key))],
  key: (entry: Entry) => [fold(entry.key)],
  pathEnd: (entry: Entry) => endsOf(fold(entry.key)),
  type: (entry: Entry) => [entry.type],
  partOf: (entry: Entry) => entry.part_of,
  supersedes: (entry: Entry) => (entry.supersedes ? [entry.supersedes] : undefined),
  supersededBy: (entry: Entry) => (entry.superseded_by ? [entry.superseded_by] : undefined),
  linkName: (entry: Entry) => entry.links.map(linkName),
};

type NamesOf = (entry: Entry) => Iterable<string> | undefined;

/** The index name of a link: its id, or the last segment of its target, which every possible match shares. */
export function linkName({ kind, target }: Link): string {
  return kind === "id" ? target : lastSegment(target);
}

export function lastSegment(name: string): string {
  return fold(fileStem(name));
}

/** A path's suffixes that include a folder: `a/b/c.md` and `b/c.md`, for `a/b/c.md`. */
function endsOf(path: string): string[] {
  const steps = path.split("/");
  return steps.slice(1).map((_, i) => steps.slice(i).join("/"));
}

/** Every entry of a store, in memory. It depends only on the files and history, not on the order of loading. */
export class Catalog {
  readonly schema: Schema;
  readonly identity: Identity;
  readonly byKey = new Map<string, Entry>();
  /** Files that cannot be entries, with the reason. */
  readonly skipped = new Map<string, string>();
  /** Recently removed entries by id, so that one deleted by hand can still be purged. */
  readonly departed = new Map<string, { titleHash: string; version: string }>();
  /** Counts changes, so that anything derived can tell when it is out of date. */
  revision = 0;
  readonly #watchers: ((entry: Entry) => void)[] = [];
  readonly #byId = new Map<string, Entry>();
  readonly #copies = new MultiMap<string, Entry>();
  readonly #lookups = new Map<NamesOf, MultiMap<string, Entry>>();

  constructor(schema: Schema, identity = new Identity()) {
    this.identity = identity;
    this.schema = schema;
  }

  get size(): number {
    return this.byKey.size;
  }

  get(id: string | undefined): Entry | undefined {
    return id === undefined ? undefined : this.#byId.get(id);
  }

  all(): MapIterator<Entry> {
    return this.byKey.values();
  }

  /**
   * `lookup` is one of `LOOKUPS`, or a function like those. `name` must be in its indexed form. Indexes are built
   * lazily: most runs need few.
   */
  find(lookup: keyof typeof LOOKUPS | NamesOf, name: string): Entry[] {
    const namesOf = typeof lookup === "string" ? LOOKUPS[lookup] : lookup;
    let index = this.#lookups.get(namesOf);
    if (!index) {
      index = new MultiMap();
      for (const entry of this.all()) for (const indexed of namesOf(entry) ?? []) index.add(indexed, entry);
      this.#lookups.set(namesOf, index);
    }
    return index.get(name);
  }

  /** The entries whose path ends with these folded folders and file name. */
  endingIn(path: string): Entry[] {
    if (path.includes("/")) return this.find("pathEnd", path);
    const found = this.find("fileName", lastSegment(path));
    return found.filter((entry) => `/${fold(entry.key)}`.endsWith(`/${path}`));
  }

  withIdPrefix(prefix: string): Entry[] {
    if (prefix.length < SHORTEST_PREFIX) return [];
    const found = new Set([
      ...this.find("claimStart", prefix.slice(0, SHORTEST_PREFIX)),
      ...this.#copies.values(),
    ]);
    return [...found].filter(({ id }) => id.startsWith(prefix));
  }

  /** Turns a test of entries into a test of keys, which is what the search index knows them by. */
  keyTest(test: (entry: Entry) => boolean): (key: string) => boolean {
    return (key) => {
      const entry = this.byKey.get(key);
      return entry !== undefined && test(entry);
    };
  }

  isHub(entry: Entry): boolean {
    return rulesOf(this.schema, entry.type).membership_target;
  }

  /** `watcher` is given each entry that comes or goes, or gets another id or file time. The catalog is then mid-change. */
  watch(watcher: (entry: Entry) => void): void {
    this.#watchers.push(watcher);
  }

  /** Counts a change to the entry. */
  touch(entry: Entry): void {
    this.revision++;
    for (const watcher of this.#watchers) watcher(entry);
  }

  set(entry: Entry): void {
    this.delete(entry.key);
    this.touch(entry);
    this.byKey.set(entry.key, entry);
    this.#reindex(entry, "add");
    const holder = this.#byId.get(entry.claim);
    const wins = !holder || holder.claim !== entry.claim || this.identity.compare(entry, holder) < 0;
    if (wins) this.#grant(entry);
    if (holder) this.#deriveId(wins ? holder : entry);
  }

  delete(key: string): void {
    const entry = this.byKey.get(key);
    if (!entry) return;
    this.touch(entry);
    this.byKey.delete(key);
    this.#byId.delete(entry.id);
    this.#copies.delete(entry.claim, entry);
    this.#reindex(entry, "delete");
    this.settle(entry.id);
  }

  /** The files that claim this id but lost it to another. */
  copiesOf(id: string): Entry[] {
    return this.#copies.get(id);
  }

  /** Reassigns a contested id to the file that `Identity.compare` now ranks first. `moved` is the only one whose rank changed. */
  settle(id: string, moved?: Entry): void {
    const holder = this.#byId.get(id);
    const copies = moved && holder && moved !== holder ? [moved] : this.copiesOf(id);
    if (copies.length === 0) return;
    const best = copies.reduce((a, b) => (this.identity.compare(a, b) < 0 ? a : b));
    if (holder && this.identity.compare(holder, best) < 0) return;
    this.touch(best);
    this.#copies.delete(id, best);
    this.#byId.delete(best.id);
    this.#grant(best);
    if (holder) this.#deriveId(holder);
  }

  #grant(entry: Entry): void {
    entry.id = entry.claim;
    this.#byId.set(entry.id, entry);
  }

  #deriveId(entry: Entry): void {
    entry.id = this.identity.derivedId(entry.key, (id) => this.#byId.has(id));
    this.#byId.set(entry.id, entry);
    this.#copies.add(entry.claim, entry);
    this.touch(entry);
  }

  #reindex(entry: Entry, change: "add" | "delete"): void {
    for (const [namesOf, index] of this.#lookups) {
      for (const name of namesOf(entry) ?? []) index[change](name, entry);
    }
  }
}

/** Caches `compute` until the catalog changes. `compute` gets the previous value, which it may reuse. */
export function cachedByRevision<T>(compute: (catalog: Catalog, outdated?: T) => T): (catalog: Catalog) => T {
  const cache = new WeakMap<Catalog, { revision: number; value: T }>();
  return (catalog) => {
    const cached = cache.get(catalog);
    if (cached?.revision === catalog.revision) return cached.value;
    const value = compute(catalog, cached?.value);
    cache.set(catalog, { revision: catalog.revision, value });
    return value;
  };
}

export function byKey(a: Entry, b: Entry): number {
  return compareText(a.key, b.key);
}

export function byTitle(a: Entry, b: Entry): number {
  return compareText(a.title.toLowerCase(), b.title.toLowerCase()) || byKey(a, b);
}
