import { inSlices, type Progress } from "../../base/async.ts";
import { shortHash } from "../../base/hash.ts";
import { LIMITS } from "../../base/limits.ts";
import { fold } from "../../base/text.ts";
import { shownTitle, withShownNames } from "../../entry/bounds.ts";
import { describeFile, type Entry, type EntryData } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import type { EntryFiles, FileContent } from "../../store/entry-files.ts";
import type { FolderWatcher } from "../../store/folder-watcher.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import { type Catalog, type Identity, writtenIdOf } from "../catalog/index.ts";
import type { HiddenFiles } from "./hidden-files.ts";
import type { Withheld } from "./withheld.ts";

const MOST_DEPARTED = 10_000;

/** `before` is absent for a new file, `after` for one that is gone. */
export interface EntryChange {
  key: string;
  before?: Entry;
  after?: Entry;
}

/** Overrides fields of a parsed file, such as the project of a checkout's entry. */
type Adjust = (data: EntryData, key: string) => EntryData;

/** The one step that brings the catalog up to date with a file, whoever changed it. */
export class Reconciler {
  /** How many changes the snapshot lacks. */
  unsaved = 0;
  readonly hidden: HiddenFiles;
  readonly #catalog: Catalog;
  readonly #files: EntryFiles;
  readonly #onChange: (change: EntryChange) => void;
  readonly #adjust: Adjust;
  readonly #withheld: Withheld | undefined;

  constructor(
    catalog: Catalog,
    files: EntryFiles,
    hidden: HiddenFiles,
    onChange: (change: EntryChange) => void,
    adjust: Adjust,
    withheld?: Withheld,
  ) {
    this.#withheld = withheld;
    this.hidden = hidden;
    this.#adjust = adjust;
    this.#catalog = catalog;
    this.#files = files;
    this.#onChange = onChange;
  }

  /** Returns the file's bytes, if it is an entry. Unchanged bytes are not parsed again. */
  reconcile(key: string, reparse = false): Buffer | undefined {
    const before = this.#catalog.byKey.get(key);
    const file = this.#files.covers(key) && !this.hidden.reasonFor(key) ? this.#files.read(key) : undefined;
    if (file && "skipped" in file) this.#catalog.skipped.set(key, file.skipped);
    else this.#catalog.skipped.delete(key);

    if (!file || "skipped" in file) {
      this.#drop(key);
      return undefined;
    }
    file.stamp += this.hidden.stampFor(key);
    const version = shortHash(file.bytes);
    const { identity } = this.#catalog;
    const isSame = before?.version === version && before.claim === identity.claimOf(key, writtenIdOf(before));
    if (isSame && !reparse) {
      if (before.stamp !== file.stamp) this.unsaved++;
      if (before.modified !== file.modified) this.#catalog.touch(before);
      Object.assign(before, { stamp: file.stamp, modified: file.modified, born: file.born });
      this.#catalog.settle(before.claim, before);
    } else {
      const after = toEntry(key, file, version, identity, this.#adjust);
      if (this.#withheld?.takes(after)) return void this.#drop(key);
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
    const folders = new Map<string, string>();
    const seen = new Set<string>();
    const differing: string[] = [];
    let rules: string | undefined;
    await inSlices(this.#files.scan(this.hidden), (sighting) => {
      if (sighting.kind === "skipped" && this.hidden.reasonFor(sighting.key)) return;
      seen.add(sighting.key);
      if (sighting.kind === "folder") {
        rules = undefined;
        folders.set(sighting.path, sighting.key);
        skipped.delete(sighting.key);
        watcher?.add(sighting);
      } else if (sighting.kind === "skipped") {
        if (byKey.has(sighting.key)) this.reconcile(sighting.key);
        skipped.set(sighting.key, sighting.skipped);
      } else {
        rules ??= this.hidden.stampFor(sighting.key);
        if (reparse || byKey.get(sighting.key)?.stamp !== sighting.stamp + rules)
          differing.push(sighting.key);
      }
    });
    watcher?.keepOnly(new Set(folders.keys()));
    for (const key of skipped.keys()) if (!seen.has(key)) skipped.delete(key);
    for (const folder of folders.values())
      for (const [key, problem] of this.hidden.problemsIn(folder) ?? []) skipped.set(key, problem);
    // Files that the scan missed are checked again: a concurrent write may have created them.
    for (const key of byKey.keys()) {
      if (seen.has(key)) continue;
      if (this.#files.covers(key) && this.#files.isDirect(key)) differing.push(key);
      else this.#drop(key);
    }
    // Duplicates first: otherwise each deleted file would hand its id to the next deleted one.
    const isCopy = (key: string) => Number(byKey.get(key)?.id !== byKey.get(key)?.claim);
    differing.sort((a, b) => isCopy(b) - isCopy(a));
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
    if (change.before) this.#noteIfDeparted(change.before);
    const { after } = change;
    const { departed } = this.#catalog;
    // A file with other content and no id, at a removed file's path, may be a different note: keep the record.
    if (after && (after.declaresId || departed.get(after.id)?.version === after.version))
      departed.delete(after.id);
    this.unsaved++;
    this.#onChange(change);
  }

  #noteIfDeparted({ id, title, version }: Entry): void {
    const { departed } = this.#catalog;
    if (this.#catalog.get(id)) return;
    departed.set(id, { titleHash: hashOfTitle(title), version });
    if (departed.size > MOST_DEPARTED) departed.delete(departed.keys().next().value ?? "");
  }
}

export const hashOfTitle = (title: string) => shortHash(fold(shownTitle(title)));

function toEntry(key: string, file: FileContent, version: string, identity: Identity, adjust: Adjust): Entry {
  const { bytes, modified, born, stamp } = file;
  const path = pathInRoot(key);
  const data = withShownNames(adjust(describeFile(parseFile(bytes), path), key));
  if (rootOf(key).isInCheckout && data.links.length > LIMITS.checkoutLinks)
    data.unreadLinks = data.links.splice(LIMITS.checkoutLinks).length;
  const claim = identity.claimOf(key, data.id);
  return Object.assign(data, {
    declaresId: data.id === claim,
    ...(data.id && data.id !== claim && { copiedId: data.id }),
    id: claim,
    claim,
    key,
    version,
    modified,
    born,
    stamp,
  });
}
