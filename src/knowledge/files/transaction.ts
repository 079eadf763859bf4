import { InkwellError, ioError, messageOf } from "../../base/errors.ts";
import { isDerivedId, isUuid, shortHash } from "../../base/hash.ts";
import { type Entry, type FileNaming, fileNameFor } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { type Change, renderChange } from "../../entry/render.ts";
import type { DurableWriter } from "../../store/durable.ts";
import type { EntryFiles } from "../../store/entry-files.ts";
import type { History } from "../../store/history.ts";
import type { Ledger } from "../../store/ledger.ts";
import { type FolderPresence, refuseAway } from "../../store/presence.ts";
import type { RetiredIds } from "../../store/retired-ids.ts";
import { pathInRoot, Root, rootOf } from "../../store/root.ts";
import type { Catalog } from "../catalog/index.ts";
import type { Reconciler } from "./reconciler.ts";

/** What the history log says of a change. */
export interface ChangeNote {
  action: string;
  source?: string;
  writer?: string;
  session?: string;
  reason?: string;
}

/** Someone who does not take the lock, such as an editor, changed a file under a write. */
export class FileChanged extends InkwellError {
  constructor(key: string) {
    super(
      "version_conflict",
      `${key} keeps changing outside Inkwell; wait until it is saved, then try again.`,
    );
  }
}

/** The lock was lost during a write, as when `state/` is deleted, so another process may hold it. */
export class LockLost extends InkwellError {
  constructor() {
    super(
      "io",
      "The store's lock keeps being lost; stop whatever removes state/, or check the connection to Postgres, then try again.",
    );
  }
}

export interface TransactionParts {
  catalog: Catalog;
  reconciler: Reconciler;
  files: EntryFiles;
  writer: DurableWriter;
  history: History;
  retiredIds: RetiredIds;
  presences: ReadonlyMap<Root, FolderPresence | undefined>;
  ledger: Ledger;
  fileNames: FileNaming;
  /** Throws if the file may not be written with these bytes or, without any, deleted. */
  guard(key: string, bytes?: Uint8Array, old?: Entry): void;
}

/** The one write path. It exists only while the store's lock is held; each change is on disk when it returns. */
export class Transaction {
  /** Problems that did not stop the write. */
  readonly warnings: string[] = [];
  readonly #parts: TransactionParts;

  constructor(parts: TransactionParts) {
    this.#parts = parts;
  }

  /** The entry's bytes. Throws `FileChanged`, which restarts the job, if the catalog was out of date. */
  read(entry: Entry): Buffer {
    const bytes = this.#parts.reconciler.reconcile(entry.key);
    if (!bytes || this.#parts.catalog.byKey.get(entry.key)?.version !== entry.version)
      throw new FileChanged(entry.key);
    return bytes;
  }

  /** Reads the file at `key` again, and returns its entry. */
  entryAt(key: string): Entry | undefined {
    this.#parts.reconciler.reconcile(key);
    return this.#parts.catalog.byKey.get(key);
  }

  /** A free key for a new entry in `root`, under `folder` ("" or ending in `/`). */
  keyFor(title: string, id: string, root = Root.OWN, folder = ""): string {
    const name = folder + fileNameFor(title, id, this.#parts.fileNames);
    for (let attempt = 1; ; attempt++) {
      const key = root.keyOf(attempt === 1 ? name : name.replace(/\.md$/, `-${attempt}.md`));
      if (!this.#parts.files.read(key)) return key;
    }
  }

  /** Patches only the lines that differ, and adds the id if the file has none. */
  async change(entry: Entry, change: Change, note: ChangeNote): Promise<Entry> {
    return this.put(entry.key, this.render(entry, change), note, entry);
  }

  render(entry: Entry, { fields, ...change }: Change): Buffer {
    const file = parseFile(this.read(entry));
    const { bytes, warning } = renderChange(file, pathInRoot(entry.key), {
      // A site generator's `id: intro` may be in several folders, and is not Inkwell's to replace.
      fields: file.fields.id && !isUuid(file.fields.id) ? fields : { id: entry.id, ...fields },
      ...change,
    });
    if (warning) this.warnings.push(warning);
    return bytes;
  }

  /** Writes the file at `key`, which must be `old` or, without one, absent. */
  async put(key: string, bytes: Uint8Array, note: ChangeNote, old?: Entry): Promise<Entry> {
    const { catalog, writer } = this.#parts;
    this.#parts.guard(key, bytes, old);
    const heldId = old?.id === old?.claim ? old?.id : undefined;
    await this.#commit(key, old, (path, lastCheck) => writer.write(path, bytes, { lastCheck }));
    const entry = catalog.byKey.get(key);
    if (!entry)
      throw ioError(`${key} was written, then removed by something else; check what manages the folder.`);
    // Until the change is logged, a duplicate file may outrank this one for its id, so log it under the old id.
    const id = entry.claim === heldId ? heldId : entry.id;
    const version = shortHash(bytes);
    await this.#record({ ...entry, id, version }, note, old?.version);
    catalog.settle(entry.claim);
    await this.#announce(key);
    await this.#saveCopy(id, version, bytes);
    return entry;
  }

  async delete(entry: Entry, note: ChangeNote): Promise<void> {
    this.#parts.guard(entry.key);
    await this.#commit(entry.key, entry, (path, lastCheck) => this.#parts.writer.remove(path, lastCheck));
    await this.#record(entry, note);
    if (note.action === "deleted" && isDerivedId(entry.id)) await this.retireId(entry.id);
    await this.#announce(entry.key);
  }

  /** Moves the entry to `key`, with these bytes. The old file is deleted last, so a crash loses nothing. */
  async move(entry: Entry, key: string, bytes: Uint8Array, note: ChangeNote): Promise<Entry> {
    const { catalog, guard, writer } = this.#parts;
    guard(key, bytes);
    // While there are two files, the catalog gives one of them another id.
    const [left, version] = [{ ...entry }, shortHash(bytes)];
    const there = this.entryAt(key);
    await this.#commit(key, there && { ...there, id: left.id }, (path, lastCheck) =>
      writer.write(path, bytes, { lastCheck }),
    );
    await this.#commit(left.key, left, (path, lastCheck) => writer.remove(path, lastCheck));
    await this.#record(left, note);
    await this.#record({ ...left, key, version }, note);
    for (const changed of [left.key, key]) await this.#announce(changed);
    await this.#saveCopy(left.id, version, bytes);
    return catalog.byKey.get(key) ?? left;
  }

  /** Logs a change that is stored outside the entry's file, as a confirmation is. `bytes` are the unchanged file's. */
  async recordBeside(entry: Entry, bytes: Uint8Array, note: ChangeNote): Promise<void> {
    await this.#record(entry, note, entry.version);
    await this.#saveCopy(entry.id, entry.version, bytes);
  }

  /** Prevents an id from passing to the next file at its path, or to a `copy` with that id in its frontmatter. */
  async retireId(id: string, copy?: Entry): Promise<void> {
    const { catalog, reconciler, retiredIds } = this.#parts;
    await this.tidy("keep its id from other files", () => retiredIds.add(id, copy?.key));
    const heir = copy ?? catalog.get(id);
    if (!heir) return;
    reconciler.reconcile(heir.key);
    await this.#announce(heir.key);
  }

  /** Undoes `retireId`, for an entry that is about to return to its path. */
  async reviveId(id: string, key: string): Promise<void> {
    await this.#parts.retiredIds.delete(id);
    await this.#parts.retiredIds.delete(id, key);
  }

  /** Runs a best-effort step: a failure leaves the store valid, and becomes a warning. */
  async tidy(what: string, step: () => Promise<unknown>): Promise<void> {
    await step().catch((error) => this.warnings.push(`Could not ${what}: ${messageOf(error)}`));
  }

  async #commit(
    key: string,
    old: Entry | undefined,
    apply: (path: string, lastCheck: () => void) => Promise<void>,
  ) {
    const { files, history, ledger, presences, reconciler } = this.#parts;
    const presence = presences.get(rootOf(key));
    refuseAway(presence);
    reconciler.hidden.showForWrite(key);
    const expected = old && this.read(old);
    const isUntouched = () => (expected ? files.bytesOf(key)?.equals(expected) : !files.read(key));
    // Announced before the write, so that a crash cannot hide it, and again after, for readers that came too early.
    await ledger.announce(key);
    const unsave = old && expected && (await history.save(old.id, old.version, expected));
    try {
      await apply(files.pathOf(key), () => {
        if (!isUntouched()) throw new FileChanged(key);
        if (ledger.hasLostLock()) throw new LockLost();
      });
    } catch (error) {
      if (error instanceof FileChanged || isUntouched()) unsave?.();
      throw error;
    } finally {
      reconciler.reconcile(key);
    }
    // Called for its side effect: it records the folder's identity, now that it has content.
    presence?.absence();
  }

  #saveCopy(id: string, version: string, bytes: Uint8Array): Promise<void> {
    return this.tidy("keep a copy in history", () => this.#parts.history.save(id, version, bytes));
  }

  #announce(key: string): Promise<void> {
    return this.tidy("tell other processes of the change", () => this.#parts.ledger.announce(key));
  }

  #record({ id, title, version, key }: Entry, note: ChangeNote, previous?: string): Promise<void> {
    const change = { id, title, version, previous, date: new Date().toISOString(), ...note, key };
    return this.tidy("add the change to the history log", () => this.#parts.history.record(change));
  }
}
