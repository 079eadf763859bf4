import { later, type Progress, Queue } from "../base/async.ts";
import { calibrated, type Embedder } from "../embed/embedder.ts";
import type { SearchBackend, SearchDocument } from "./backend.ts";
import { Backlog } from "./backlog.ts";
import { fuse, type Hit, type Match, matchOf } from "./fusion.ts";
import { textsToEmbed } from "./passages.ts";
import { Vectoriser } from "./vectoriser.ts";

export const SEARCH_MODES = ["hybrid", "keyword", "semantic", "literal"] as const;

export interface SearchRequest {
  query: string;
  mode: (typeof SEARCH_MODES)[number];
  accepts(key: string): boolean;
  limit: number;
}

export interface Ranking {
  query: string;
  /** Best first, and more than `limit` where there are more, so that the caller can reorder. */
  hits: Hit[];
  match: Match;
  unmatchedTerms?: string[];
  correctedQuery?: string;
}

/** An entry near a text. `similarity` is 0 for unrelated texts and 1 for paraphrases; none without vectors. */
export interface Neighbour {
  key: string;
  keyword: number;
  similarity?: number;
}

export interface EngineParts {
  /** Live: the engine reads it whenever it is told of a change. */
  documents: ReadonlyMap<string, SearchDocument>;
  backend: SearchBackend;
  embedder: Embedder | undefined;
  indexFolder: string;
  /** Takes the duty of embedding the backlog, which one process has at a time. */
  lease(): Promise<(() => Promise<void>) | undefined>;
  /** Embed the backlog unasked. A single command does not live long enough. */
  background: boolean;
}

// A backlog this small is worked off before a search, so that what was just written is found by meaning.
const SMALL_BACKLOG_CHARACTERS = 12_000;
const POLL_MS = 2000;

/** Search over a changing set of documents. The index opens on first use. */
export class SearchEngine {
  readonly #parts: EngineParts;
  readonly #vectoriser: Vectoriser | undefined;
  readonly #backlog: Backlog | undefined;
  readonly #updates = new Queue();
  readonly #dirty = new Set<string>();
  #indexed: Map<string, string> | undefined;
  #unsaved = 0;
  #working = false;
  #closed = false;

  constructor(parts: EngineParts) {
    this.#parts = parts;
    this.#vectoriser = parts.embedder && new Vectoriser(parts.embedder, parts.indexFolder);
    this.#backlog = this.#vectoriser && new Backlog(this.#vectoriser, parts.backend);
  }

  /** How many entries lack vectors, as of the last `update`. */
  get pending(): number {
    return this.#backlog?.size ?? 0;
  }

  /** How many changes the saved index lacks. */
  get unsaved(): number {
    return this.#unsaved;
  }

  /** Tries the model, so that a failure shows. */
  async describe(): Promise<{ backend: string; model: string; modelError?: string }> {
    await this.#vectoriser?.query("ready");
    const { backend, embedder } = this.#parts;
    return { backend: backend.name, model: embedder?.name ?? "none", modelError: this.#vectoriser?.failure };
  }

  changed(key: string): void {
    this.#dirty.add(key);
  }

  /** Brings the keyword index up to date with the documents. */
  update(): Promise<void> {
    return this.#updates.run(async () => {
      const { backend, documents } = this.#parts;
      this.#indexed ??= await this.#open();
      if (this.#dirty.size === 0) return;
      const indexed = this.#indexed;
      const keys = [...this.#dirty].filter((key) => indexed.get(key) !== documents.get(key)?.version);
      this.#dirty.clear();
      const gone = keys.filter((key) => !documents.has(key));
      const fresh = keys.flatMap((key) => documents.get(key) ?? []);
      for (const key of keys) this.#backlog?.delete(key);
      try {
        await backend.remove(gone);
        await backend.put(fresh);
      } catch (error) {
        for (const key of keys) this.#dirty.add(key);
        throw error;
      }
      for (const key of gone) indexed.delete(key);
      for (const document of fresh) {
        indexed.set(document.key, document.version);
        this.#backlog?.add(document);
      }
      this.#unsaved += keys.length;
      await this.#backlog?.takeCached(fresh);
      this.#workInBackground();
    });
  }

  async search({ query, mode, accepts, limit }: SearchRequest): Promise<Ranking> {
    await this.update();
    const { backend, documents, embedder } = this.#parts;
    const pool = Math.max(50, limit * 2);
    if (mode === "literal") {
      const needle = query.toLowerCase();
      const holders = [...documents.values()].filter(
        ({ key, title, body }) => `${title}\n${body}`.toLowerCase().includes(needle) && accepts(key),
      );
      const hits = holders.slice(0, pool).map(({ key }) => ({ key, score: 1 }));
      return { query, hits, match: matchOf(hits) };
    }
    if (mode !== "keyword") await this.#finishSmallBacklog();
    const vector = mode === "keyword" ? undefined : await this.#vectoriser?.query(query);
    const text = mode === "semantic" && vector ? "" : query;
    const candidates = await backend.candidates({ text, vector, accepts, limit: pool });
    const hits = fuse(candidates, embedder?.calibration);
    return { query, hits, match: matchOf(hits) };
  }

  /**
   * Embeds a text that may become an entry, and returns the function that finds the entries near
   * it. The model's time is thus spent before the store's lock is taken.
   */
  async probe(text: Pick<SearchDocument, "title" | "body">) {
    await this.update();
    await this.#finishSmallBacklog();
    const [whole = ""] = textsToEmbed(text);
    const [vector] = (await this.#vectoriser?.documents([whole], { urgent: true }, false)) ?? [];
    const { backend, embedder } = this.#parts;
    return {
      neighbours: async (accepts: (key: string) => boolean, limit: number): Promise<Neighbour[]> => {
        await this.update();
        const candidates = await backend.candidates({ text: whole.slice(0, 600), vector, accepts, limit });
        return candidates.map(({ key, keyword, cosine }) => ({
          key,
          keyword,
          similarity:
            cosine === undefined || !embedder ? undefined : calibrated(cosine, embedder.calibration),
        }));
      },
      /** The text was stored: its vector need not be made again. */
      keep: () => vector && this.#vectoriser?.cache.put([[whole, vector]]),
    };
  }

  /** Embeds the whole backlog on every core. */
  async embedAll(progress?: Progress): Promise<void> {
    await this.update();
    const total = this.pending;
    while (await this.#step({ urgent: false, allCores: true }))
      progress?.("Embedding", total - this.pending, total);
  }

  async save(): Promise<void> {
    await this.update();
    this.#unsaved = 0;
    await this.#updates.run(() => this.#parts.backend.save());
  }

  /** Erases what the index and the vector cache still hold of texts that are gone. */
  async eraseRemoved(): Promise<void> {
    await this.save();
    this.#vectoriser?.cache.retain(this.#parts.documents.values().flatMap(textsToEmbed));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#updates.run(() => this.#parts.backend.close());
    this.#vectoriser?.cache.close();
  }

  async #open(): Promise<Map<string, string>> {
    const { backend, documents } = this.#parts;
    const held = await backend.open();
    for (const key of [...held.keys(), ...documents.keys()]) this.#dirty.add(key);
    for (const [key, { version, embedded }] of held) {
      const document = documents.get(key);
      if (!embedded && document?.version === version) this.#backlog?.add(document);
    }
    await this.#backlog?.takeCached();
    return new Map([...held].map(([key, { version }]) => [key, version]));
  }

  async #step(options: { urgent: boolean; allCores?: boolean }): Promise<boolean> {
    const before = this.pending;
    const progressed = !this.#closed && (await this.#backlog?.step(options));
    this.#unsaved += Math.max(0, before - this.pending);
    return Boolean(progressed);
  }

  async #finishSmallBacklog(): Promise<void> {
    while (this.#backlog?.isWithin(SMALL_BACKLOG_CHARACTERS) && (await this.#step({ urgent: true })));
  }

  #workInBackground(delay = 0): void {
    if (!this.#parts.background || this.#working || this.#closed || this.pending === 0) return;
    this.#working = true;
    later(delay, async () => {
      const release = await this.#parts.lease().catch(() => undefined);
      try {
        if (release) while (await this.#step({ urgent: false }));
        else if (!this.#closed) await this.#backlog?.takeCached();
      } catch {
        // The backend is down; the next round tries again.
      }
      await release?.();
      this.#working = false;
      this.#workInBackground(POLL_MS);
    });
  }
}
