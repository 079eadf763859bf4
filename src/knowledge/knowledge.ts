import { dirname } from "node:path";
import { later, type Progress } from "../base/async.ts";
import { causeOf, systemCode } from "../base/errors.ts";
import { InFlight } from "../base/in-flight.ts";
import type { Log } from "../base/log.ts";
import type { Embedder } from "../embed/embedder.ts";
import type { Entry, FileNaming } from "../entry/entry.ts";
import type { Schema } from "../entry/schema.ts";
import { repositoryIdAt } from "../git/repository.ts";
import type { Stemming } from "../search/analysis/languages.ts";
import type { SearchBackend } from "../search/backend.ts";
import { SearchEngine } from "../search/engine.ts";
import { removeUnusedIndexes } from "../store/checkout-indexes.ts";
import { presenceOfData } from "../store/data-presence.ts";
import { DurableWriter } from "../store/durable.ts";
import { EntryFiles } from "../store/entry-files.ts";
import { withFolderLocks } from "../store/folder-locks.ts";
import { History } from "../store/history.ts";
import type { Layout } from "../store/layout.ts";
import type { Ledger } from "../store/ledger.ts";
import { type FolderPresence, presenceOfClone, presenceOfEntries, refuseAway } from "../store/presence.ts";
import { RetiredIds } from "../store/retired-ids.ts";
import { Root } from "../store/root.ts";
import { Usage } from "../store/usage.ts";
import { VaultName } from "../store/vault-name.ts";
import { Catalog, Identity } from "./catalog/index.ts";
import { Checkouts, Doubts } from "./doubts/index.ts";
import {
  ChangeTracker,
  type EntryChange,
  FileChanged,
  HiddenFiles,
  LockLost,
  loadSnapshot,
  Reconciler,
  saveSnapshot,
  Transaction,
  Withheld,
} from "./files/index.ts";
import { CheckoutMemory, LostWrites, refuseInCheckout } from "./roots/index.ts";
import { Pairs } from "./similar/index.ts";

/** The shared repositories whose entries are read beside the local ones. */
export interface SharedRoots {
  /** Each one's `entries/` folder, by name. */
  folders: ReadonlyMap<string, string>;
  /** Where a new entry goes; "" keeps it local. A hub that the same write creates is in the catalog by then. */
  route(catalog: Catalog, entry: Pick<Entry, "id" | "title" | "type" | "part_of" | "resource">): string;
}

export interface ModelAdvice {
  /** How to get a multilingual model, as part of a sentence. */
  multilingual: string;
  /** Why this process does not use the store's saved model or language, and the remedy. */
  mismatch(): string | undefined;
}

export interface KnowledgeOptions {
  layout: Layout;
  schema: Schema;
  ledger: Ledger;
  backend: SearchBackend;
  embedder: Embedder | undefined;
  modelAdvice: ModelAdvice;
  stemming?: Stemming;
  fileNames: FileNaming;
  allowSecrets: boolean;
  queryLog?: string;
  shared?: SharedRoots;
  /** A server watches the folder and embeds in the background; a single command does neither. */
  longLived: boolean;
  /** For a server that others can read: entries marked `private` are left out, and so is their history. */
  withholdsPrivate?: boolean;
  log: Log;
  progress?: Progress;
}

const SAVE_AFTER_MS = 5000;
const ATTEMPTS = 4;

/** One open store. Nothing is read until the first call. */
export class Knowledge {
  readonly options: KnowledgeOptions;
  readonly catalog: Catalog;
  readonly files: EntryFiles;
  readonly history: History;
  readonly hidden: HiddenFiles;
  readonly usage: Usage;
  readonly search: SearchEngine;
  readonly pairs: Pairs;
  readonly doubts: Doubts;
  readonly lostWrites: LostWrites;
  /** Absent unless the store was opened in a checkout that has `.inkwell/`. */
  readonly memory: CheckoutMemory | undefined;
  readonly checkouts: Checkouts;
  readonly #writer: DurableWriter;
  readonly #vault: VaultName;
  readonly #withheld: Withheld | undefined;
  readonly #retiredIds: RetiredIds;
  readonly #dataPresence: FolderPresence;
  readonly #presences = new Map<Root, FolderPresence | undefined>();
  readonly #reconciler: Reconciler;
  readonly #tracker: ChangeTracker;
  readonly #listeners = new Set<(change: EntryChange) => void>();
  readonly #writes = new InFlight();
  #loading: Promise<unknown> | undefined;
  #hasLostFile = false;
  #saveTimer: NodeJS.Timeout | undefined;

  constructor(options: KnowledgeOptions) {
    const { layout, ledger, log, longLived } = options;
    this.options = options;
    this.checkouts = new Checkouts(longLived, log);
    this.#writer = new DurableWriter(layout.state);
    this.#dataPresence = presenceOfData(layout.data);
    this.#presences.set(Root.OWN, presenceOfEntries(layout));
    for (const [name, folder] of options.shared?.folders ?? [])
      this.#presences.set(Root.named(name), presenceOfClone(layout, dirname(folder)));
    this.#vault = new VaultName(layout);
    this.history = new History(
      layout.history,
      this.#vault,
      this.#writer,
      layout.checkout && {
        root: layout.checkout.entriesRoot,
        path: layout.checkout.checkout,
        repository: repositoryIdAt(layout.checkout.checkout),
      },
    );
    this.#retiredIds = new RetiredIds(layout.history, this.#vault, this.#writer);
    const identity = new Identity({
      isRetired: (id, key) => this.#retiredIds.has(id, key),
      lastKeyOf: (id) => this.history.lastKeyOf(id),
    });
    this.catalog = new Catalog(options.schema, identity);
    this.#withheld = options.withholdsPrivate ? new Withheld(this.catalog, this.history) : undefined;
    this.history.withheld = this.#withheld;
    this.memory = layout.checkout && new CheckoutMemory(layout.checkout, this.catalog, layout.data);
    const folders = new Map(
      [...(options.shared?.folders ?? [])].map(([name, folder]) => [Root.named(name), folder]),
    );
    if (layout.checkout) folders.set(layout.checkout.entriesRoot, layout.checkout.entries);
    this.files = new EntryFiles(
      layout.entries,
      folders,
      [layout.history, layout.allIndexes, layout.state],
      this.memory?.sources,
    );
    this.usage = new Usage(ledger, options.queryLog, log, async () => {
      await this.refresh();
      return (id) => this.catalog.get(id) !== undefined;
    });
    this.search = new SearchEngine({
      documents: this.catalog.byKey,
      backend: options.backend,
      embedder: options.embedder,
      stemming: options.stemming,
      // Vectors go by their text, so all worktrees share them.
      indexFolder: layout.allIndexes,
      // Machines that share a backend may mount the vault at different paths.
      source:
        (layout.isVault && !options.backend.distributed ? layout.entries : "") +
        (layout.checkout?.name ?? ""),
      isCurrent: (key, version) => {
        this.#reconciler.reconcile(key);
        return this.catalog.byKey.get(key)?.version === version;
      },
      lease: () => ledger.tryLease("embedding"),
      background: longLived,
      log,
      onEmbedded: (key) => this.pairs.index.changed(key),
    });
    this.pairs = new Pairs({
      catalog: this.catalog,
      search: this.search,
      history: this.history,
      indexFolder: layout.index,
      background: longLived,
      onIdle: () => this.#planSave(),
      log,
    });
    this.doubts = new Doubts(this);
    this.lostWrites = new LostWrites(this.catalog, this.history, layout);
    this.hidden = new HiddenFiles(this.files, this.history);
    this.#reconciler = new Reconciler(
      this.catalog,
      this.files,
      this.hidden,
      (change) => this.#changed(change),
      (data, key) => this.memory?.adjusted(data, key) ?? data,
      this.#withheld,
    );
    const { catalog, files } = this;
    this.#tracker = new ChangeTracker({
      catalog,
      files,
      ledger,
      log,
      reconciler: this.#reconciler,
      watch: longLived,
    });
  }

  /** Call it before reading the catalog: it applies every write that any process has completed. */
  async refresh(): Promise<void> {
    await this.#catchUp();
  }

  /** For each folder of entries that is away, as on an unmounted drive: what is wrong, and what to do. */
  absences(): { path: string; message: string }[] {
    return [...this.#presences.values()].flatMap((presence) => {
      const message = presence?.absence();
      return presence && message ? { path: presence.path, message } : [];
    });
  }

  /** For work that would be wrong without the local entries, or those of a shared repository. */
  refuseIfAway(root = Root.OWN): void {
    refuseAway(this.#dataPresence);
    refuseAway(this.#presences.get(root));
  }

  /** The entry as its file is at this moment; none if the file is gone. */
  reread(entry: Pick<Entry, "key">): Entry | undefined {
    this.#reconciler.reconcile(entry.key);
    return this.catalog.byKey.get(entry.key);
  }

  /** Compares every file with the catalog; with `reparse`, reads each afresh. */
  async rescan(reparse = false, progress = this.options.progress): Promise<void> {
    await this.refresh();
    await this.#tracker.scan({ reparse, progress });
  }

  /** A file that has gone may have been moved, which the watcher reports late. Returns whether it looked for any. */
  async findMovedFiles(): Promise<boolean> {
    if (!this.#hasLostFile) return false;
    this.#hasLostFile = false;
    await this.rescan();
    return true;
  }

  /** Runs `job` under the store's lock, on an up-to-date catalog. Retries it if a file is edited meanwhile. */
  write<T>(job: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.#writes.track(this.refresh().then(() => this.#underLock(job)));
  }

  /** Subscribes to every change to an entry, whoever made it. Returns the unsubscribe function. */
  onChange(listener: (change: EntryChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /**
   * Saves the catalog and index snapshots once enough has changed; unsaved changes only cost a reparse. It
   * takes the lock, so that a snapshot cannot bring back what another process has just purged.
   */
  async save(force = false): Promise<void> {
    const isWorthIt = (unsaved: number) => force || unsaved > Math.min(this.catalog.size / 100, 500);
    const hasLeftovers = this.#loading !== undefined && this.#writer.leftovers().length > 0;
    // Comparing an entry costs far more than parsing it, and the pairs' file is small.
    const savesPairs = isWorthIt(100 * this.pairs.index.unsaved);
    if (!hasLeftovers && !savesPairs && !isWorthIt(Math.max(this.#reconciler.unsaved, this.search.unsaved)))
      return;
    await this.write(async () => {
      if (isWorthIt(this.#reconciler.unsaved)) saveSnapshot(this.options.layout, this.catalog);
      this.#reconciler.unsaved = 0;
      if (isWorthIt(this.search.unsaved)) await this.search.save();
      if (savesPairs) await this.pairs.index.save();
    }).catch((error) => {
      if (this.options.longLived) this.options.log("warn", "The index could not be saved", causeOf(error));
    });
  }

  async close(): Promise<void> {
    await this.#writes.idle();
    await this.checkouts.close();
    await this.pairs.index.close();
    await this.save();
    this.#tidyIndexes();
    clearTimeout(this.#saveTimer);
    await this.usage.flush();
    await this.#tracker.close();
    await this.search.close();
    await this.options.ledger.close();
  }

  async #catchUp(locked = false): Promise<void> {
    // Even a read would recreate `state/` on the empty mount point.
    refuseAway(this.#dataPresence);
    this.#vault.refresh();
    this.#loading ??= loadSnapshot(this.options.layout, this.catalog, this.#withheld);
    await this.#loading;
    await this.#tracker.catchUp({ progress: this.options.progress, locked });
    // The watcher would tell of it a moment too late for a call that follows `git switch`.
    if (this.memory?.hasSwitched()) await this.#tracker.scan();
    const outdated = [this.memory?.followHub(), this.memory?.followConfirmations()];
    for (const key of outdated.flatMap((keys) => keys ?? [])) this.#reconciler.reconcile(key, true);
  }

  async #underLock<T>(job: (transaction: Transaction) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.options.ledger.withLock(() =>
          withFolderLocks(this.files.rootFolders, () => this.#transact(job)),
        );
      } catch (error) {
        if (!(error instanceof LockLost) || attempt === ATTEMPTS) throw error;
      }
    }
  }

  async #transact<T>(job: (transaction: Transaction) => Promise<T>): Promise<T> {
    const { catalog, files, history } = this;
    const { ledger, fileNames } = this.options;
    this.refuseIfAway();
    // The last writer may have died half-way.
    await this.#catchUp(true);
    this.#writer.sweep();
    const parts = {
      catalog,
      files,
      history,
      ledger,
      fileNames,
      reconciler: this.#reconciler,
      writer: this.#writer,
      retiredIds: this.#retiredIds,
      presences: this.#presences,
      guard: refuseInCheckout,
    };
    for (let attempt = 1; ; attempt++) {
      try {
        return await job(new Transaction(parts));
      } catch (error) {
        if (!(error instanceof FileChanged) || attempt === ATTEMPTS) throw error;
        await this.#tracker.scan();
      } finally {
        for (const key of this.hidden.endWrite()) this.#reconciler.reconcile(key);
        // Called for its side effect: it records the folder, once that has content.
        this.#dataPresence.absence();
      }
    }
  }

  #tidyIndexes(): void {
    try {
      removeUnusedIndexes(this.options.layout);
    } catch (error) {
      // On a read-only or full disk they wait for a later process.
      if (!systemCode(error)) throw error;
    }
  }

  #changed(change: EntryChange): void {
    this.#hasLostFile ||= !change.after;
    this.search.changed(change.key);
    this.pairs.index.changed(change.key);
    for (const listener of this.#listeners) {
      try {
        listener(change);
      } catch (error) {
        this.options.log("warn", "A change could not be passed on", causeOf(error));
      }
    }
    if (this.options.longLived) this.#planSave();
  }

  /** Saving costs time in proportion to the store, so it waits for a quiet moment. */
  #planSave(): void {
    this.#saveTimer = this.#saveTimer?.refresh() ?? later(SAVE_AFTER_MS, () => this.save());
  }
}
