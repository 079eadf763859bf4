import { messageOf } from "../base/errors.ts";
import { type Embedder, type EmbedOptions, NotReady } from "../embed/embedder.ts";
import { quantise, type Vector } from "./vector.ts";
import { VectorCache } from "./vector-cache.ts";

const RETRY_MS = 30_000;

/** The model behind its cache. When the model fails this answers with nothing, and keeps the reason. */
export class Vectoriser {
  readonly embedder: Embedder;
  readonly cache: VectorCache;
  failure: string | undefined;
  #retryAt = 0;

  constructor(embedder: Embedder, indexFolder: string, distributed = false) {
    this.embedder = embedder;
    this.cache = new VectorCache(indexFolder, embedder.id, distributed);
  }

  async query(text: string): Promise<Vector | undefined> {
    return (await this.#embed([text], { role: "query", urgent: true }))?.[0];
  }

  /** With `keep: false` nothing is cached: the text may never become an entry. */
  async documents(
    texts: string[],
    options: Omit<EmbedOptions, "role">,
    keep = true,
  ): Promise<Vector[] | undefined> {
    const cached = this.cache.get(texts);
    const missing = [...new Set(texts.filter((_, i) => !cached[i]))];
    const fresh = missing.length ? await this.#embed(missing, { ...options, role: "document" }) : [];
    if (!fresh) return undefined;
    const made = new Map(fresh.map((vector, i) => [missing[i] as string, vector]));
    if (keep && made.size) this.cache.put([...made]);
    return texts.map((text, i) => cached[i] ?? (made.get(text) as Vector));
  }

  async #embed(texts: string[], options: EmbedOptions): Promise<Vector[] | undefined> {
    if (Date.now() < this.#retryAt) return undefined;
    try {
      const vectors = await this.embedder.embed(texts, options);
      this.failure = undefined;
      return vectors.map(quantise);
    } catch (error) {
      this.failure = messageOf(error);
      this.#retryAt = Date.now() + (error instanceof NotReady ? error.retryInMs : RETRY_MS);
      return undefined;
    }
  }
}
