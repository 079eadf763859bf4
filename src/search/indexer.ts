import { later, letOthersRun, Queue } from "../base/async.ts";
import type { Stemming } from "./analysis/languages.ts";
import type { EntryVectors, IndexedEntry, IndexedVersion, IsCurrent, SearchBackend } from "./backend.ts";
import { Backlog } from "./backlog.ts";
import type { CachedEmbedder } from "./cached-embedder.ts";
import { bodyOf, type SearchDocument } from "./document.ts";
import type { Planner } from "./query/plan.ts";

export interface IndexerParts {
  /** Live: the indexer reads it whenever it is told of a change. */
  documents: ReadonlyMap<string, SearchDocument>;
  backend: SearchBackend;
  /** By default each entry's language is detected. */
  stemming?: Stemming;
  /** Names the folder that the documents come from, where several can share the index. */
  source: string;
  /** Checks a file on disk, and calls `changed` if it differs. */
  isCurrent?: IsCurrent;
  /** Called when an entry has got vectors. */
  onEmbedded?(key: string): void;
}

/** The backend as it was last opened. */
export interface Session {
  format: string;
  indexed: Map<string, IndexedVersion>;
  planner: Planner;
}

/** Raise it whenever the analyser would make other terms of a text, or an entry would get other vectors. */
const ANALYSIS_VERSION = 5;
const PUT_AT_ONCE = 500;
/** An idle store's cache of stems is freed, since a server may have many stores open. */
const CLEAR_CACHE_AFTER_MS = 20_000;

/** Keeps a backend in step with the documents, and opens it afresh when it is lost or made by another model. */
export class Indexer {
  /** The entries that are indexed by their terms, and wait for their vectors. Absent without a model. */
  readonly backlog: Backlog | undefined;
  /** How many changes the saved index lacks. */
  unsaved = 0;
  readonly #parts: IndexerParts;
  readonly #model: CachedEmbedder | undefined;
  readonly #writes = new Queue();
  readonly #changed = new Set<string>();
  #session: Session | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(parts: IndexerParts, model: CachedEmbedder | undefined) {
    this.#parts = parts;
    this.#model = model;
    this.backlog = model && new Backlog(model, (entries) => this.#setVectors(entries), parts.onEmbedded);
  }

  changed(key: string): void {
    this.#changed.add(key);
  }

  /** Sends the backend the terms of each document that has changed. The session is a new one whenever the index is. */
  update(): Promise<Session> {
    return this.#writes.run(async () => {
      let session = await this.#sendChanges();
      if (
        this.#model?.hasNewModel ||
        (await this.#parts.backend.isIntact?.(session.indexed.size)) === false
      ) {
        for (const key of session.indexed.keys()) this.backlog?.delete(key);
        this.#session = undefined;
        session = await this.#sendChanges();
      }
      this.#idleTimer =
        this.#idleTimer?.refresh() ??
        later(CLEAR_CACHE_AFTER_MS, () => this.#session?.planner.analyser.clearCache());
      return session;
    });
  }

  async save(erase: boolean): Promise<void> {
    const { analyser } = (await this.update()).planner;
    this.unsaved = 0;
    await this.#writes.run(() => this.#parts.backend.save({ erase }));
    if (erase) analyser.clearCache();
  }

  close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idleTimer);
    return this.#writes.run(() => this.#parts.backend.close());
  }

  async #setVectors(entries: EntryVectors[]): Promise<void> {
    await this.#writes.run(() => (this.#closed ? undefined : this.#parts.backend.setVectors(entries)));
    this.unsaved += entries.length;
  }

  async #sendChanges(): Promise<Session> {
    this.#session ??= await this.#open();
    while (this.#changed.size > 0 && !this.#closed) {
      await this.#send(this.#changed.values().take(PUT_AT_ONCE).toArray(), this.#session);
      if (this.#changed.size > 0) await letOthersRun();
    }
    return this.#session;
  }

  async #open(): Promise<Session> {
    const { backend, documents, stemming, source, isCurrent } = this.#parts;
    // The stemmers take a while to load, and many commands never search.
    const { Planner } = await import("./query/plan.ts");
    const model = this.#model?.adoptModel() ?? "none";
    const format = `${ANALYSIS_VERSION} ${stemming ?? "detected"} ${model} ${source}`.trimEnd();
    const indexed = await backend.open(format, isCurrent);
    this.#changed.clear();
    for (const key of indexed.keys()) if (!documents.has(key)) this.#changed.add(key);
    for (const document of documents.values()) {
      const known = indexed.get(document.key);
      if (known?.version !== document.version) this.#changed.add(document.key);
      else if (!known.embedded) this.backlog?.add(document);
    }
    return { format, indexed, planner: new Planner(stemming, backend) };
  }

  async #send(changed: string[], { indexed, planner }: Session): Promise<void> {
    const { backend, documents } = this.#parts;
    for (const key of changed) this.#changed.delete(key);
    const keys = changed.filter((key) => indexed.get(key)?.version !== documents.get(key)?.version);
    const gone = keys.filter((key) => !documents.has(key));
    const fresh = keys.flatMap((key) => documents.get(key) ?? []);
    for (const key of keys) this.backlog?.delete(key);
    try {
      if (gone.length) await backend.remove(gone);
      if (fresh.length) await backend.put(fresh.map((document) => analysed(document, planner)));
    } catch (error) {
      for (const key of keys) this.#changed.add(key);
      throw error;
    }
    planner.indexChanged();
    for (const key of gone) indexed.delete(key);
    for (const document of fresh) {
      indexed.set(document.key, { version: document.version, embedded: false });
      this.backlog?.add(document);
    }
    this.unsaved += keys.length;
  }
}

function analysed(document: SearchDocument, { analyser }: Planner): IndexedEntry {
  const { key, version, id = key, title, type = "note", tags } = document;
  const fields = { id, title, type, tags, text: bodyOf(document) };
  return { key, version, terms: analyser.indexTerms(document), fields };
}
