import { existsSync } from "node:fs";
import { join } from "node:path";
import { removePath } from "../base/held-files.ts";
import type { Log } from "../base/log.ts";
import type { Embedder } from "../embed/embedder.ts";
import type { Stemming } from "../search/analysis/languages.ts";
import { SearchEngine } from "../search/engine.ts";
import { PACKED_SNAPSHOT, PackedBackend } from "../search/packed/backend.ts";
import { FileLock } from "../store/file-lock.ts";
import { type Item, saysSomething } from "./items.ts";

export interface IndexOptions {
  /** It must run on this machine. */
  embedder: Embedder | undefined;
  stemming?: Stemming;
  /** A server embeds in the background; a single command does not. */
  longLived: boolean;
  log: Log;
}

export const hasSavedIndex = (folder: string) => existsSync(join(folder, PACKED_SNAPSHOT));

export const deleteSavedIndex = (folder: string) =>
  removePath(join(folder, PACKED_SNAPSHOT), { force: true });

/** Fewer changes are quicker to index again than to save. */
const WORTH_SAVING = 200;

/** Search's own engine, on the items of the past and always with a local index. */
export class PastIndex {
  readonly engine: SearchEngine;
  readonly documents = new Map<string, Item>();
  readonly #folder: string;
  readonly #embedding: FileLock;
  readonly #followed = new Map<Item["kind"], ReadonlyMap<string, Item>>();

  constructor(folder: string, { longLived, ...options }: IndexOptions) {
    this.#folder = folder;
    this.#embedding = new FileLock(join(folder, "embedding.lock"));
    const lease = async () => {
      const release = this.#embedding.tryAcquire();
      return release && (async () => release());
    };
    const [documents, backend] = [this.documents, new PackedBackend(folder)];
    this.engine = new SearchEngine({
      ...options,
      documents,
      backend,
      indexFolder: folder,
      source: "",
      background: longLived,
      lease,
    });
  }

  /** Takes all the items of one kind. The engine indexes the difference when it is next used. */
  follow(kind: Item["kind"], items: ReadonlyMap<string, Item>): void {
    const old = this.#followed.get(kind);
    if (old === items) return;
    this.#followed.set(kind, items);
    for (const key of old?.keys() ?? [])
      if (!items.has(key) && this.documents.delete(key)) this.engine.changed(key);
    for (const [key, item] of items) {
      const known = this.documents.get(key);
      // The engine tells waiting documents by identity, so one with the same text keeps its object.
      if (known?.version === item.version) Object.assign(known, item);
      else if (known || saysSomething(item)) {
        this.documents.set(key, item);
        this.engine.changed(key);
      }
    }
  }

  /** With `erase`, no word or vector of a text that is gone stays. */
  async save(erase: boolean): Promise<void> {
    if (erase) await this.engine.eraseRemoved();
    else if (this.engine.unsaved > (hasSavedIndex(this.#folder) ? WORTH_SAVING : 0)) await this.engine.save();
  }

  async close(): Promise<void> {
    await this.engine.close();
    this.#embedding.close();
  }
}
