import { inSlices, type Progress } from "../base/async.ts";
import { shortHash } from "../base/hash.ts";
import { describeFile, type Entry, idFromPath } from "../entry/entry.ts";
import { parseFile } from "../entry/parse.ts";
import { type EntryFiles, type FileContent, splitKey } from "../store/entry-files.ts";
import type { FolderWatcher } from "../store/folder-watcher.ts";
import type { Catalog } from "./catalog.ts";

/** `before` is absent for a new file, `after` for one that is gone. */
export interface EntryChange {
  key: string;
  before?: Entry;
  after?: Entry;
}

/** The one step that brings the catalog up to date with a file, whoever changed it. */
export class Reconciler {
  /** How many changes the snapshot lacks. */
  unsaved = 0;
  readonly #catalog: Catalog;
  readonly #files: EntryFiles;
  readonly #onChange: (change: EntryChange) => void;

  constructor(catalog: Catalog, files: EntryFiles, onChange: (change: EntryChange) => void) {
    this.#catalog = catalog;
    this.#files = files;
    this.#onChange = onChange;
  }

  /** Returns the file's bytes, if it is an entry. Unchanged bytes are not parsed again. */
  reconcile(key: string, reparse = false): Buffer | undefined {
    const before = this.#catalog.byKey.get(key);
    const file = this.#files.covers(key) ? this.#files.read(key) : undefined;
    if (file && "skipped" in file) this.#catalog.skipped.set(key, file.skipped);
    else this.#catalog.skipped.delete(key);

    if (!file || "skipped" in file) {
      this.#drop(key);
      return undefined;
    }
    const version = shortHash(file.bytes);
    if (before?.version === version && !reparse) {
      if (before.stamp !== file.stamp) this.unsaved++;
      if (before.modified !== file.modified) this.#catalog.revision++;
      Object.assign(before, { stamp: file.stamp, modified: file.modified });
    } else {
      const after = toEntry(key, file, version);
      this.#catalog.set(after);
      this.#changed({ key, before, after });
    }
    return file.bytes;
  }

  /** Reconciles whatever differs from the folders; with `reparse`, everything. */
  async scan(
    options: { watcher?: FolderWatcher; reparse?: boolean; progress?: Progress } = {},
  ): Promise<void> {
    const { watcher, reparse, progress } = options;
    const { byKey, skipped } = this.#catalog;
    const folders = new Set<string>();
    const seen = new Set<string>();
    const differing: string[] = [];
    await inSlices(this.#files.scan(), (sighting) => {
      seen.add(sighting.key);
      if (sighting.kind === "folder") {
        folders.add(sighting.path);
        skipped.delete(sighting.key);
        watcher?.add(sighting);
      } else if (sighting.kind === "skipped") {
        if (byKey.has(sighting.key)) this.reconcile(sighting.key);
        skipped.set(sighting.key, sighting.skipped);
      } else if (reparse || byKey.get(sighting.key)?.stamp !== sighting.stamp) differing.push(sighting.key);
    });
    watcher?.keepOnly(folders);
    for (const key of skipped.keys()) if (!seen.has(key)) skipped.delete(key);
    // Each is looked at again: a write may have made it while the scan went on.
    for (const key of byKey.keys()) {
      if (seen.has(key)) continue;
      if (this.#files.covers(key) && this.#files.isDirect(key)) differing.push(key);
      else this.#drop(key);
    }
    await inSlices(differing.entries(), ([done, key]) => {
      this.reconcile(key, reparse);
      progress?.("Reading", done + 1, differing.length);
    });
  }

  #drop(key: string): void {
    const before = this.#catalog.byKey.get(key);
    this.#catalog.delete(key);
    if (before) this.#changed({ key, before });
  }

  #changed(change: EntryChange): void {
    this.unsaved++;
    this.#onChange(change);
  }
}

function toEntry(key: string, { bytes, modified, stamp }: FileContent, version: string): Entry {
  const { path } = splitKey(key);
  const data = describeFile(parseFile(bytes), path);
  const claim = data.id ?? idFromPath(path);
  return Object.assign(data, {
    declaresId: Boolean(data.id),
    id: claim,
    claim,
    key,
    version,
    modified,
    stamp,
  });
}
