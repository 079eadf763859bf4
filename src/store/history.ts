import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isUuid, uuidFrom } from "../base/hash.ts";
import { removePath } from "../base/held-files.ts";
import { ChangeLog, type ChangeRecord } from "./change-log.ts";
import type { DurableWriter } from "./durable.ts";
import { KeptMarks } from "./kept-marks.ts";
import { type Root, rootOf } from "./root.ts";
import type { VaultName } from "./vault-name.ts";

export interface SavedVersion {
  version: string;
  savedAt: number;
  path: string;
  read(): Buffer;
}

interface OwnCheckout {
  root: Root;
  path: string;
  repository: string;
}

/** One vault's changes, and a copy of each version that Inkwell wrote or replaced, as `<id>/<time>-<version>.md`. */
export class History {
  /** The ids whose changes and versions this process must not show. */
  withheld: { has(id: string): boolean } | undefined;
  readonly kept: KeptMarks;
  readonly #folder: string;
  readonly #log: ChangeLog;
  readonly #vault: VaultName;
  readonly #writer: DurableWriter;
  readonly #checkout: OwnCheckout | undefined;
  #createdKeys: { stamp: string; keys: Set<string> } | undefined;
  #lastKeys: { stamp: string; byId: Map<string, string> } | undefined;

  /** Of the changes in checkouts, only those in `checkout` count as its own. */
  constructor(folder: string, vault: VaultName, writer: DurableWriter, checkout?: OwnCheckout) {
    this.#checkout = checkout;
    this.#folder = folder;
    this.#log = new ChangeLog(folder);
    this.kept = new KeptMarks(folder);
    this.#vault = vault;
    this.#writer = writer;
  }

  /** Saves a copy unless the version has one. Returns a function that deletes the new copy, should the write fail. */
  async save(id: string, version: string, bytes: Uint8Array): Promise<(() => void) | undefined> {
    if (this.copyOf(id, version)) return undefined;
    const time = new Date().toISOString().replace(/[-:.]/g, "");
    const path = join(this.#folderOf(id), `${time}-${version}.md`);
    await this.#writer.write(path, bytes, { isPrivate: true });
    return () => removePath(path, { force: true });
  }

  async record(change: ChangeRecord): Promise<void> {
    const root = rootOf(change.key);
    if (root === this.#checkout?.root)
      return this.#log.append({
        ...change,
        checkout: this.#checkout.path,
        repository: this.#checkout.repository,
      });
    // Changes in a shared repository belong to no vault.
    if (!root.isPrivate) return this.#log.append(change);
    await this.#vault.save(this.#writer);
    await this.#log.append({ ...change, vault: this.#vault.value });
  }

  /** Newest first. */
  *changes(id?: string): Generator<ChangeRecord> {
    for (const change of this.#log.read(id))
      if (this.#isOwn(change) && !this.withheld?.has(change.id)) yield change;
  }

  /** Changes whenever a change is recorded or erased. */
  get stamp(): string {
    return this.#log.stamp;
  }

  /** Newest first, those of other worktrees too. */
  changesInCheckouts(): Iterable<ChangeRecord> {
    return this.#log.readInCheckouts();
  }

  /** Where Inkwell last wrote or deleted the entry's file. */
  lastKeyOf(id: string): string | undefined {
    const { stamp } = this.#log;
    if (this.#lastKeys?.stamp !== stamp) {
      const oldestFirst = [...this.changes()].reverse();
      this.#lastKeys = { stamp, byId: new Map(oldestFirst.map((change) => [change.id, change.key])) };
    }
    return this.#lastKeys.byId.get(id);
  }

  /** The files that Inkwell made and has not deleted. Those that it only edited or pulled are someone else's. */
  createdKeys(): ReadonlySet<string> {
    const { stamp } = this.#log;
    if (this.#createdKeys?.stamp !== stamp) {
      const keys = new Set<string>();
      for (const { key, action, previous } of [...this.changes()].reverse()) {
        if (action === "deleted") keys.delete(key);
        else if (!previous && action !== "pulled") keys.add(key);
      }
      this.#createdKeys = { stamp, keys };
    }
    return this.#createdKeys.keys;
  }

  firstSavedAt(id: string): number | undefined {
    return this.allCopiesOf(id).at(-1)?.savedAt;
  }

  copyOf(id: string, version: string): SavedVersion | undefined {
    return this.allCopiesOf(id, `-${version}.md`)[0];
  }

  /** The full id for a prefix, if exactly one entry in any checkout has had an id with that prefix. */
  idInOtherCheckouts(start: string): string | undefined {
    const changes = this.#log
      .read()
      .filter(({ id, key }) => rootOf(key).isRepository && id.startsWith(start));
    const ids = new Set(changes.map(({ id }) => id));
    return start.length >= 8 && ids.size === 1 ? [...ids][0] : undefined;
  }

  /** Newest first, in log order, followed by any copies that the log does not mention. */
  versions(id: string): SavedVersion[] {
    const copies = new Map(this.allCopiesOf(id).map((copy) => [copy.version, copy]));
    if (copies.size === 0 || this.withheld?.has(id)) return [];
    const changes = [...this.#log.read(id)];
    const [named, own] = [versionsIn(changes), versionsIn(changes.filter((change) => this.#isOwn(change)))];
    const unnamed = [...copies.keys()].filter((version) => !named.has(version));
    return [...own, ...unnamed].flatMap((version) => copies.get(version) ?? []);
  }

  /** Erases the entry's copies and log lines, except those of another vault with the same id. */
  async erase(id: string): Promise<void> {
    await this.#vault.save(this.#writer);
    const { formerName } = this.#vault;
    const isOthers = (change: ChangeRecord) =>
      !this.#isOwn(change) && !rootOf(change.key).isRepository && change.vault !== formerName;
    const others = versionsIn(this.#log.read(id).filter(isOthers));
    if (others.size === 0) removePath(this.#folderOf(id), { recursive: true, force: true });
    for (const { version, path } of this.allCopiesOf(id)) if (!others.has(version)) removePath(path);
    await this.#log.erase(id, isOthers, this.#writer);
    this.#lastKeys = undefined;
  }

  #isOwn({ vault, key }: ChangeRecord): boolean {
    if (rootOf(key).isRepository) return rootOf(key) === this.#checkout?.root;
    return !vault || vault === this.#vault.value;
  }

  /** Newest first, those of other worktrees and vaults too. */
  allCopiesOf(id: string, ending = ".md"): SavedVersion[] {
    const folder = this.#folderOf(id);
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(ending)) : [];
    return names
      .sort()
      .reverse()
      .flatMap((name) => {
        const [, day, time, version] = /^(\d{8})T(\d{9})Z-([0-9a-f]{12})\.md$/.exec(name) ?? [];
        if (!version) return [];
        const iso = `${day}${time}`.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3T$4:$5:$6.");
        const path = join(folder, name);
        return { version, savedAt: Date.parse(`${iso}Z`), path, read: () => readFileSync(path) };
      });
  }

  /** An id from a file can be any text, so only a UUID becomes a path. */
  #folderOf(id: string): string {
    return join(this.#folder, isUuid(id) ? id : uuidFrom(`id:${id}`));
  }
}

/** The versions that these changes made or replaced, in their order. */
function versionsIn(changes: Iterable<ChangeRecord>): Set<string> {
  return new Set([...changes].flatMap(({ version, previous }) => (previous ? [version, previous] : version)));
}
