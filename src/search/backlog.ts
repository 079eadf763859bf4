import { letOthersRun } from "../base/async.ts";
import { Refusal } from "../embed/embedder.ts";
import type { EntryVectors, Vector } from "./backend.ts";
import type { CachedEmbedder, Outcomes } from "./cached-embedder.ts";
import { bodyOf, embeddedCuesOf, type SearchDocument } from "./document.ts";
import { LEADING_PASSAGES, textsToEmbed } from "./passages.ts";
import { meanOf } from "./vector.ts";

const LOOKUPS_AT_ONCE = 256;

interface Embedded {
  document: SearchDocument;
  /** For its first texts, or for all of them. */
  outcomes: Outcomes;
  isAll: boolean;
}

/** The entries that lack vectors. Every entry gets those of its leading passages before any gets the rest. */
export class Backlog {
  /** By key, the entries of which the model would not embed a text. They are set aside, so that they hold up no other. */
  readonly refused = new Map<string, { document: SearchDocument; reason: string }>();
  readonly #model: CachedEmbedder;
  readonly #store: (entries: EntryVectors[]) => Promise<void>;
  readonly #onEmbedded: ((key: string) => void) | undefined;
  readonly #unstarted = new Map<string, SearchDocument>();
  readonly #partial = new Map<string, SearchDocument>();
  /** Those that have not been looked up in the cache yet. */
  readonly #unchecked = new Set<string>();

  constructor(
    model: CachedEmbedder,
    store: (entries: EntryVectors[]) => Promise<void>,
    onEmbedded?: (key: string) => void,
  ) {
    this.#onEmbedded = onEmbedded;
    this.#model = model;
    this.#store = store;
  }

  get size(): number {
    return this.#unstarted.size + this.#partial.size;
  }

  /** How many have no vector at all. */
  get unstarted(): number {
    return this.#unstarted.size;
  }

  get unchecked(): number {
    return this.#unchecked.size;
  }

  hasStarted(key: string): boolean {
    return !this.#unstarted.has(key);
  }

  /** Whether the next round (first vectors if any entry has none, else the rest) is about `characters` of work or less. */
  isWithin(characters: number): boolean {
    const isFirstRound = this.#unstarted.size > 0;
    let left = characters;
    for (const { length } of (isFirstRound ? this.#unstarted : this.#partial).values().map(bodyOf)) {
      left -= 60 + (isFirstRound ? Math.min(length, 1000) : length);
      if (left < 0) return false;
    }
    return true;
  }

  add(document: SearchDocument): void {
    this.delete(document.key);
    this.#unstarted.set(document.key, document);
    this.#unchecked.add(document.key);
  }

  delete(key: string): void {
    for (const list of [this.#unstarted, this.#partial, this.#unchecked, this.refused]) list.delete(key);
  }

  retryRefused(): void {
    for (const { document } of [...this.refused.values()]) this.add(document);
  }

  /** Another process may have filled the cache meanwhile. */
  recheck(): void {
    for (const queue of [this.#unstarted, this.#partial])
      for (const key of queue.keys()) this.#unchecked.add(key);
  }

  /** Takes the vectors that this or another process has made before. */
  async takeCached(): Promise<void> {
    while (this.#unchecked.size > 0) {
      const keys = this.#unchecked.values().take(LOOKUPS_AT_ONCE).toArray();
      for (const key of keys) this.#unchecked.delete(key);
      const documents = keys.flatMap((key) => this.#waiting(key) ?? []);
      const texts = documents.map((document) => textsToEmbed(document));
      const cached = this.#model.cache.get(texts.flat());
      const found = documents.flatMap((document, i) => {
        const own = cached.splice(0, texts[i]?.length);
        const isAll = own.every(Boolean);
        const outcomes = (isAll ? own : own.slice(0, own.indexOf(undefined))) as Vector[];
        return isAll ||
          (outcomes.length > embeddedCuesOf(document).length && this.#unstarted.has(document.key))
          ? { document, outcomes, isAll }
          : [];
      });
      await this.#deliver(found);
      if (this.#unchecked.size > 0) await letOthersRun();
    }
  }

  /** Embeds one batch. False if there was nothing to do, or the model failed. */
  async step(options: { urgent: boolean; allCores?: boolean }): Promise<boolean> {
    const isFirstRound = this.#unstarted.size > 0;
    // With every core at work, a longer batch leaves fewer of them idle at its end.
    const batchSize = this.#model.embedder.batchSize * (options.allCores ? 4 : 1);
    const batch: { document: SearchDocument; count: number; isAll: boolean }[] = [];
    let texts: string[] = [];
    for (const document of (isFirstRound ? this.#unstarted : this.#partial).values()) {
      const all = textsToEmbed(document);
      const own = isFirstRound ? all.slice(0, embeddedCuesOf(document).length + LEADING_PASSAGES) : all;
      batch.push({ document, count: own.length, isAll: own.length === all.length });
      texts = texts.concat(own);
      if (texts.length >= batchSize) break;
    }
    const outcomes = texts.length > 0 && (await this.#model.documents(texts, options));
    if (!outcomes) return false;
    await this.#deliver(
      batch.map(({ count, ...rest }) => ({ ...rest, outcomes: outcomes.splice(0, count) })),
    );
    return true;
  }

  #waiting(key: string): SearchDocument | undefined {
    return this.#unstarted.get(key) ?? this.#partial.get(key);
  }

  async #deliver(results: Embedded[]): Promise<void> {
    // An entry may change, or be finished, while the model runs or the backend writes.
    const isWaiting = ({ document }: Embedded) => this.#waiting(document.key) === document;
    const entries = results
      .filter(isWaiting)
      .map(vectorsOf)
      .filter(({ vectors }) => vectors.length > 0);
    if (entries.length > 0) await this.#store(entries);
    for (const { document, outcomes, isAll } of results.filter(isWaiting)) {
      const refusal = outcomes.find((outcome) => outcome instanceof Refusal);
      this.delete(document.key);
      if (refusal) this.refused.set(document.key, { document, reason: refusal.message });
      else if (!isAll) this.#partial.set(document.key, document);
      this.#onEmbedded?.(document.key);
    }
  }
}

/**
 * The whole entry's vector, then its passages', then its cues'. A long entry's is the mean of its passages', so
 * that the text is embedded only once.
 */
function vectorsOf({ document, outcomes, isAll }: Embedded): EntryVectors {
  const cueCount = embeddedCuesOf(document).length;
  const [cues, passages] = [outcomes.slice(0, cueCount), outcomes.slice(cueCount)];
  // A vector's index says what it is of. So the passages end at a refused one, and a refused cue gets the whole entry's.
  const refusedAt = passages.findIndex((outcome) => outcome instanceof Refusal);
  const usable = (refusedAt < 0 ? passages : passages.slice(0, refusedAt)) as Vector[];
  const own = usable.length > 1 ? [meanOf(usable), ...usable] : usable;
  const [whole] = own;
  const vectors = whole ? [...own, ...cues.map((cue) => (cue instanceof Refusal ? whole : cue))] : [];
  const complete = isAll && !outcomes.some((outcome) => outcome instanceof Refusal);
  return { key: document.key, version: document.version, vectors, complete };
}
