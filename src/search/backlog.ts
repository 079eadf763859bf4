import { inSlices } from "../base/async.ts";
import type { SearchBackend, SearchDocument } from "./backend.ts";
import { textsToEmbed } from "./passages.ts";
import type { Vector } from "./vector.ts";
import type { Vectoriser } from "./vectoriser.ts";

/** The entries that lack vectors. Every entry gets its first before any gets its passages'. */
export class Backlog {
  readonly #vectoriser: Vectoriser;
  readonly #backend: SearchBackend;
  readonly #bare = new Map<string, SearchDocument>();
  readonly #partial = new Map<string, SearchDocument>();

  constructor(vectoriser: Vectoriser, backend: SearchBackend) {
    this.#vectoriser = vectoriser;
    this.#backend = backend;
  }

  get size(): number {
    return this.#bare.size + this.#partial.size;
  }

  /** Whether what is left is about `characters` of text or less. */
  isWithin(characters: number): boolean {
    let left = characters;
    for (const queue of [this.#bare, this.#partial]) {
      for (const { body } of queue.values()) {
        left -= body.length + 200;
        if (left < 0) return false;
      }
    }
    return true;
  }

  add(document: SearchDocument): void {
    this.#partial.delete(document.key);
    this.#bare.set(document.key, document);
  }

  delete(key: string): void {
    this.#bare.delete(key);
    this.#partial.delete(key);
  }

  /** Takes the vectors that this or another process has made before. */
  async takeCached(documents = [...this.#bare.values(), ...this.#partial.values()]): Promise<void> {
    const found: [SearchDocument, Vector[], boolean][] = [];
    await inSlices(documents, (document) => {
      const vectors = this.#vectoriser.cache.get(textsToEmbed(document));
      const complete = vectors.every(Boolean);
      if (vectors[0])
        found.push([document, vectors.slice(0, complete ? undefined : 1) as Vector[], complete]);
    });
    for (const result of found) await this.#deliver(...result);
  }

  /** Embeds one batch. False if there was nothing to do, or the model failed. */
  async step(options: { urgent: boolean; allCores?: boolean }): Promise<boolean> {
    const first = this.#bare.size > 0;
    const batch: { document: SearchDocument; texts: string[]; complete: boolean }[] = [];
    let count = 0;
    for (const document of (first ? this.#bare : this.#partial).values()) {
      const all = textsToEmbed(document);
      const texts = first ? all.slice(0, 1) : all;
      batch.push({ document, texts, complete: texts.length === all.length });
      count += texts.length;
      if (count >= this.#vectoriser.embedder.batchSize) break;
    }
    const vectors =
      count > 0 &&
      (await this.#vectoriser.documents(
        batch.flatMap(({ texts }) => texts),
        options,
      ));
    if (!vectors) return false;
    for (const { document, texts, complete } of batch) {
      await this.#deliver(document, vectors.splice(0, texts.length), complete);
    }
    return true;
  }

  async #deliver(document: SearchDocument, vectors: Vector[], complete: boolean): Promise<void> {
    const { key } = document;
    // The entry may have changed, or been finished, while the model ran.
    if ((this.#bare.get(key) ?? this.#partial.get(key)) !== document) return;
    this.delete(key);
    if (!complete) this.#partial.set(key, document);
    await this.#backend.setVectors(key, vectors, complete);
  }
}
