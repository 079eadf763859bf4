import { later, type Progress, Queue } from "../../base/async.ts";
import { causeOf, IO_FAILURE, ignoring } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import { type EntryFiles, isMarkdown } from "../../store/entry-files.ts";
import { FolderWatcher } from "../../store/folder-watcher.ts";
import type { FeedPage, Ledger } from "../../store/ledger.ts";
import { identityOf } from "../../store/presence.ts";
import type { Catalog } from "../catalog/index.ts";
import type { Reconciler } from "./reconciler.ts";

const DEBOUNCE_MS = 30;
const UNWATCHED_SCAN_MS = 1000;
const RESCAN_AFTER_MS = 30_000;

const isEntryKey = (key: string) => isMarkdown(key) && !/(?:^|\/)\./.test(key);

interface Parts {
  catalog: Catalog;
  reconciler: Reconciler;
  files: EntryFiles;
  ledger: Ledger;
  log: Log;
  watch: boolean;
}

/** Decides when to reread files. The change feed lists Inkwell's writes, and the file watcher reports most others. */
export class ChangeTracker {
  readonly #parts: Parts;
  readonly #watcher: FolderWatcher | undefined;
  readonly #catchUps = new Queue();
  readonly #scans = new Queue();
  readonly #hints = new Set<string>();
  #cursor: string | undefined;
  #lastFeedKey: string | undefined;
  #lastScan: { end: number; took: number; roots: string } | undefined;
  #hintTimer: NodeJS.Timeout | undefined;
  #plannedScan: { at: number; timer: NodeJS.Timeout } | undefined;
  #closed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#watcher = parts.watch ? new FolderWatcher((key) => this.#hint(key)) : undefined;
  }

  /** Reconciles every completed write; if `locked`, also one whose writer crashed before announcing it. */
  catchUp(options: { progress?: Progress; locked?: boolean } = {}): Promise<void> {
    return this.#catchUps.run(async () => {
      const { catalog, ledger, reconciler } = this.#parts;
      // If the ledger is unusable, as on a read-only disk, scans still find the changes.
      const page: Partial<FeedPage> = (await ledger
        .changesSince(this.#cursor)
        .catch(ignoring(IO_FAILURE))) ?? { keys: [] };
      if (!page.keys || this.#isDueForScan()) await this.scan({ progress: options.progress });
      const keys = new Set(page.keys);
      // Reread the key that was last in the feed: we may have read its file before the write, and a writer that
      // crashed does not announce it again.
      if (this.#lastFeedKey && (keys.size || options.locked)) keys.add(this.#lastFeedKey);
      if (page.last && options.locked) keys.add(page.last);
      const { size } = catalog;
      for (const key of keys) reconciler.reconcile(key);
      // A missing file may have just been moved, so look at the watcher's pending hints now.
      if (catalog.size < size)
        for (const key of [...this.#hints].filter(isEntryKey)) reconciler.reconcile(key);
      this.#cursor = page.cursor;
      this.#lastFeedKey = page.last;
      this.#scanIfOverdue();
    });
  }

  scan(options: { reparse?: boolean; progress?: Progress } = {}): Promise<void> {
    return this.#scans.run(async () => {
      const [start, roots] = [performance.now(), this.#rootIdentities()];
      await this.#parts.reconciler.scan({ ...options, watcher: this.#closed ? undefined : this.#watcher });
      this.#lastScan = { end: performance.now(), took: performance.now() - start, roots };
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#hintTimer);
    clearTimeout(this.#plannedScan?.timer);
    await this.#catchUps.idle();
    await this.#scans.idle();
    this.#watcher?.close();
  }

  #isDueForScan(): boolean {
    if (!this.#lastScan || this.#parts.reconciler.hidden.rulesHaveChanged()) return true;
    const watched = this.#watcher?.covers(this.#parts.files.rootFolders) ?? true;
    if (watched) return false;
    const { end, roots } = this.#lastScan;
    return performance.now() - end > UNWATCHED_SCAN_MS || roots !== this.#rootIdentities();
  }

  /** Differs once a folder of entries has gone, come back, or been swapped for another. */
  #rootIdentities(): string {
    return this.#parts.files.rootFolders.map(identityOf).join();
  }

  /** Network drives and container mounts may send no events. Only a call or an open event stream triggers this. */
  #scanIfOverdue(): void {
    const { end = 0, took = 0 } = this.#lastScan ?? {};
    if (this.#watcher && performance.now() - end > Math.max(RESCAN_AFTER_MS, 200 * took))
      this.#planScan(DEBOUNCE_MS);
  }

  #hint(key: string): void {
    this.#hints.add(key);
    if (!this.#closed) this.#hintTimer ??= this.#inBackground(DEBOUNCE_MS, () => this.#followHints());
  }

  async #followHints(): Promise<void> {
    this.#hintTimer = undefined;
    const hints = [...this.#hints].filter((key) => !/(?:^|\/)\.inkwell-[^/]*$/.test(key));
    this.#hints.clear();
    await this.catchUp();
    const { catalog, reconciler } = this.#parts;
    const revision = catalog.revision;
    const named = hints.filter(isEntryKey);
    for (const key of named) reconciler.reconcile(key);
    // Events can be lost, so a scan always follows. If the feed accounted for them all, it is delayed in
    // proportion to its cost, so that frequent writes to a large store do not cause constant scanning.
    const explained = catalog.revision === revision && named.length === hints.length;
    const took = Math.min(this.#lastScan?.took ?? 0, 400);
    this.#planScan(explained ? Math.max(1000, 20 * took) : Math.max(DEBOUNCE_MS, 2 * took));
  }

  #planScan(delay: number): void {
    const at = performance.now() + delay;
    if (this.#closed || (this.#plannedScan && this.#plannedScan.at <= at)) return;
    clearTimeout(this.#plannedScan?.timer);
    const timer = this.#inBackground(delay, () => {
      this.#plannedScan = undefined;
      return this.scan();
    });
    this.#plannedScan = { at, timer };
  }

  #inBackground(delay: number, job: () => Promise<void>): NodeJS.Timeout {
    return later(delay, () =>
      job().catch((error) => this.#parts.log("warn", "The folder could not be read", causeOf(error))),
    );
  }
}
