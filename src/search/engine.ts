import type { Progress } from "../base/async.ts";
import { type Embedder, Refusal } from "../embed/embedder.ts";
import { CachedEmbedder, HARMLESS_TEXT } from "./cached-embedder.ts";
import { bodyOf, embeddedCuesOf, type SearchDocument } from "./document.ts";
import { EmbeddingScheduler, type SchedulerParts } from "./embedding-scheduler.ts";
import { Indexer, type IndexerParts } from "./indexer.ts";
import type { Likeness, LikenessRequest } from "./likeness.ts";
import type { Neighbour } from "./neighbours.ts";
import { LEADING_PASSAGES, passageTextsOf, textsToEmbed } from "./passages.ts";
import type { Planner } from "./query/plan.ts";
import type { OpenIndex, Ranking, SearchRequest } from "./request.ts";
import { meanOf, type Vector } from "./vector.ts";

export interface EngineParts extends IndexerParts, Pick<SchedulerParts, "lease" | "background"> {
  embedder: Embedder | undefined;
  indexFolder: string;
}

/** After a first index, a keyword search does not wait for more vectors than this to be read back. */
const QUICK_LOOKUPS = 500;

/** The store's one entry point to search. The indexer, the scheduler and the pipeline do the work. */
export class SearchEngine {
  readonly #model: CachedEmbedder | undefined;
  readonly #indexer: Indexer;
  readonly #scheduler: EmbeddingScheduler | undefined;
  readonly #index: Omit<OpenIndex, "planner">;

  constructor(parts: EngineParts) {
    const { documents, backend, embedder } = parts;
    const model = embedder && new CachedEmbedder(embedder, parts.indexFolder, backend.distributed);
    this.#model = model;
    this.#indexer = new Indexer(parts, model);
    const { backlog } = this.#indexer;
    this.#scheduler =
      model && backlog && new EmbeddingScheduler({ ...parts, backlog, model, reopen: () => this.update() });
    const embed = async (query: string) =>
      documents.size > (backlog?.unstarted ?? 0) ? model?.query(query) : undefined;
    this.#index = { documents, backend, embedder, embed };
  }

  /** How many entries lack vectors, as of the last `update`. */
  get pending(): number {
    return this.#indexer.backlog?.size ?? 0;
  }

  /** How many changes the saved index lacks. */
  get unsaved(): number {
    return this.#indexer.unsaved;
  }

  /** Why the model could not be used the last time. */
  get modelFailure(): string | undefined {
    return this.#model?.failure;
  }

  /** The entries of which the model would not embed a text. */
  get refused(): { key: string; reason: string }[] {
    return [...(this.#indexer.backlog?.refused ?? [])].map(([key, { reason }]) => ({ key, reason }));
  }

  /** Tries the model, so that a failure shows. */
  async describe(): Promise<{ backend: string; model: string }> {
    await this.#model?.query(HARMLESS_TEXT);
    await this.update();
    return { backend: this.#index.backend.name, model: this.#index.embedder?.name ?? "none" };
  }

  changed(key: string): void {
    this.#indexer.changed(key);
  }

  /** Brings the index up to date with the documents, and with the vectors that exist already. */
  async update(): Promise<void> {
    await this.#updateTerms();
    await this.#scheduler?.takeCached();
  }

  search(request: SearchRequest): Promise<Ranking> {
    return this.#read(async (index) => {
      const { search } = await import("./pipeline.ts");
      if (request.mode === "hybrid" || request.mode === "semantic") await this.#scheduler?.finishIfSmall();
      else if ((this.#indexer.backlog?.unchecked ?? 0) <= QUICK_LOOKUPS) await this.#scheduler?.takeCached();
      return search(request, index);
    });
  }

  /**
   * Embeds a text that may become an entry, and returns the function that finds the entries near
   * it. The model's time is thus spent before the store's lock is taken.
   */
  async probe(text: Pick<SearchDocument, "title" | "body" | "cues">) {
    await this.#updateTerms();
    await this.#scheduler?.finishIfSmall();
    const [texts, modelId] = [textsToEmbed(text, LEADING_PASSAGES), this.#model?.cache.model];
    const outcomes = (await this.#model?.documents(texts, { urgent: true }, false)) ?? [];
    const isUsable = () =>
      modelId === this.#model?.cache.model && !outcomes.some((outcome) => outcome instanceof Refusal);
    const vectors = outcomes as Vector[];
    const own = vectors.slice(embeddedCuesOf(text).length);
    const vector = own.length > 1 && isUsable() ? meanOf(own) : own[0];
    return {
      neighbours: (accepts: (key: string) => boolean, limit: number): Promise<Neighbour[]> =>
        this.#read(async (index) => {
          const { neighboursOf } = await import("./neighbours.ts");
          await this.#scheduler?.takeCached();
          const query = { vector: isUsable() ? vector : undefined, accepts, limit };
          return neighboursOf(`${text.title}\n${bodyOf(text)}`, query, index);
        }),
      /** The text was stored: its vectors need not be made again. */
      keep: () => isUsable() && this.#model?.cache.put(vectors.map((one, i) => [texts[i] as string, one])),
    };
  }

  /** For each of these entries, the others that are most like it and pass its test. */
  likenessesOf(wanted: LikenessRequest[]): Promise<Likeness[][]> {
    return this.#read(async (index) => {
      const { entriesLike } = await import("./likeness.ts");
      return Array.fromAsync(wanted, (request) =>
        entriesLike(request, index, (other) => this.#vectorOf(other)),
      );
    });
  }

  /** Makes the vectors that `likenessesOf` compares, ahead of their turn. */
  async embedStartsOf(documents: SearchDocument[]): Promise<void> {
    await this.#model?.documents(
      documents.flatMap((document) => passageTextsOf(document, 1)),
      { urgent: true },
    );
  }

  async embedAll(progress?: Progress): Promise<void> {
    this.#indexer.backlog?.retryRefused();
    await this.describe();
    await this.#scheduler?.finishAll(progress);
  }

  save(): Promise<void> {
    return this.#indexer.save(false);
  }

  /** Erases what the index and the vector cache still hold of texts that are gone. */
  async eraseRemoved(): Promise<void> {
    await this.#indexer.save(true);
    this.#model?.cache.retain(this.#index.documents.values().flatMap((document) => textsToEmbed(document)));
  }

  async close(): Promise<void> {
    await this.#scheduler?.close();
    await this.#indexer.close();
    this.#model?.cache.close();
  }

  /** From the cache alone. A long entry is represented by its start. */
  #vectorOf(document: SearchDocument): Vector | undefined {
    return this.#model?.cache.get(passageTextsOf(document, 1))[0];
  }

  async #updateTerms(): Promise<Planner> {
    const planner = await this.#indexer.update();
    this.#scheduler?.workInBackground();
    return planner;
  }

  /** Damage to an index, or a change of model, may show only when it is read; the job then runs again, on a new one. */
  async #read<T>(job: (index: OpenIndex) => Promise<T>): Promise<T> {
    const planner = await this.#updateTerms();
    const modelId = this.#model?.cache.model;
    const result = job({ ...this.#index, planner });
    const isSound = await result.then(
      // Not `hasNewModel`: the background work may have adopted the new one meanwhile.
      () => modelId === this.#model?.embedder.id,
      () => false,
    );
    const fresh = isSound ? planner : await this.#updateTerms();
    return fresh === planner ? result : job({ ...this.#index, planner: fresh });
  }
}
