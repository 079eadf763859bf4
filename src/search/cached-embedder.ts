import { messageOf } from "../base/errors.ts";
import { type Embedder, type EmbedOptions, NotReady, Refusal } from "../embed/embedder.ts";
import { quantise, type Vector } from "./vector.ts";
import { VectorCache } from "./vector-cache.ts";

const RETRY_MS = 30_000;
/** Any model that works embeds this. */
export const HARMLESS_TEXT = "ready";

/** For each text its vector, or why the model would not make one. */
export type Outcomes = (Vector | Refusal)[];

/** The model, with a cache of its vectors. When the model fails, calls return undefined and `failure` has the reason. */
export class CachedEmbedder {
  readonly embedder: Embedder;
  readonly cache: VectorCache;
  failure: string | undefined;
  #retryAt = 0;

  constructor(embedder: Embedder, indexFolder: string, distributed = false) {
    this.embedder = embedder;
    this.cache = new VectorCache(indexFolder, embedder.id, distributed);
  }

  /** The store, or its endpoint, has come to have another model. No vector is handed out until `adoptModel` is called. */
  get hasNewModel(): boolean {
    return this.cache.model !== this.embedder.id;
  }

  /** Returns the id of the model whose vectors it hands out from now on. */
  adoptModel(): string {
    const { id } = this.embedder;
    if (id !== this.cache.model) [this.failure, this.#retryAt] = [undefined, 0];
    this.cache.model = id;
    return this.cache.model;
  }

  async query(text: string): Promise<Vector | undefined> {
    const [outcome] = (await this.#embed([text], { role: "query", urgent: true })) ?? [];
    return outcome instanceof Refusal ? undefined : outcome;
  }

  /** With `keep: false` nothing is cached: the text may never become an entry. */
  async documents(
    texts: string[],
    options: Omit<EmbedOptions, "role">,
    keep = true,
  ): Promise<Outcomes | undefined> {
    const cached = this.cache.get(texts);
    const missing = [...new Set(texts.filter((_, i) => !cached[i]))];
    const fresh = missing.length ? await this.#embed(missing, { ...options, role: "document" }) : [];
    if (!fresh) return undefined;
    const made = new Map(fresh.map((outcome, i) => [missing[i] as string, outcome]));
    const vectors = [...made].filter((pair): pair is [string, Vector] => !(pair[1] instanceof Refusal));
    if (keep && vectors.length) this.cache.put(vectors);
    return texts.map((text, i) => cached[i] ?? (made.get(text) as Vector | Refusal));
  }

  async #embed(texts: string[], options: EmbedOptions): Promise<Outcomes | undefined> {
    if (Date.now() < this.#retryAt) return undefined;
    const { model } = this.cache;
    try {
      const outcomes = await this.#embedBisecting(texts, options);
      this.failure = undefined;
      return model === this.embedder.id ? outcomes : undefined;
    } catch (error) {
      this.failure = messageOf(error);
      this.#retryAt = Date.now() + (error instanceof NotReady ? error.retryInMs : RETRY_MS);
      return undefined;
    }
  }

  /** Bisects a batch that is refused, to find the texts that the model refuses. */
  async #embedBisecting(texts: string[], options: EmbedOptions, isModelSound = false): Promise<Outcomes> {
    try {
      return (await this.embedder.embed(texts, options)).map(quantise);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!isModelSound) await this.embedder.embed([HARMLESS_TEXT], options);
      if (texts.length === 1) return [error];
      const half = texts.length >> 1;
      const first = await this.#embedBisecting(texts.slice(0, half), options, true);
      return [...first, ...(await this.#embedBisecting(texts.slice(half), options, true))];
    }
  }
}
