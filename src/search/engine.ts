import type { Progress } from "../base/async.ts";
import { type Embedder, Refusal } from "../embed/embedder.ts";
import { CachedEmbedder, HARMLESS_TEXT } from "./cached-embedder.ts";
import { embeddedCuesOf, type SearchDocument } from "./document.ts";
import { EmbeddingScheduler, type SchedulerParts } from "./embedding-scheduler.ts";
import { Indexer, type IndexerParts, type Session } from "./indexer.ts";
import { LEADING_PASSAGES, passageTextsOf, textsToEmbed } from "./passages.ts";
import type { OpenIndex, Ranking, SearchRequest } from "./request.ts";
import { meanOf, type Vector } from "./vector.ts";

export interface EngineParts extends IndexerParts, Pick<SchedulerParts, "lease" | "background" | "log"> {
  embedder: Embedder | undefined;
  indexFolder: string;
}

type Draft = Pick<SearchDocument, "title" | "body" | "cues">;

/** A text that may become an entry, with its vectors. */
export interface Probe {
  text: Draft;
  /** Like `SearchEngine.read`, with the text's vector if it has one. */
  read<T>(job: (index: OpenIndex, vector: Vector | undefined) => Promise<T>): Promise<T>;
  /** Caches the vectors, once the text is stored. */
  keep(): void;
}

/** A read that needs no model waits for at most this many entries' vectors to be taken from the cache. */
const QUICK_LOOKUPS = 500;

/** The store's one entry point to search. The indexer, the scheduler and the pipeline do the work. */
export class SearchEngine {
  readonly #model: CachedEmbedder | undefined;
  readonly #indexer: Indexer;
  readonly #scheduler: EmbeddingScheduler | undefined;
  readonly #index: Omit<OpenIndex, "planner" | "format">;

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
    const cachedVectors: OpenIndex["cachedVectors"] = (texts) =>
      model?.cache.get(texts.flatMap((text) => passageTextsOf(text, 1))) ?? [];
    this.#index = { documents, backend, embedder, embed, cachedVectors };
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

  hasVector(key: string): boolean {
    return this.#indexer.backlog?.hasStarted(key) ?? false;
  }

  search(request: SearchRequest): Promise<Ranking> {
    return this.read(async (index) => {
      const { search } = await import("./pipeline.ts");
      if (request.mode === "hybrid" || request.mode === "semantic") await this.#scheduler?.finishIfSmall();
      return search(request, index);
    });
  }

  /** See `rate` in relevance.ts. */
  rate(subjects: string[], accepts: (key: string) => boolean): Promise<Ranking> {
    return this.read(async (index) => {
      const { rate } = await import("./relevance.ts");
      await this.#scheduler?.finishIfSmall();
      return rate(subjects, accepts, index);
    });
  }

  /**
   * Runs a job on an index that is up to date. Damage to the index, or a change of model, may show only when it is
   * read; the job then runs again, on a new one.
   */
  async read<T>(job: (index: OpenIndex) => Promise<T>): Promise<T> {
    const run = async ({ planner, format }: Session) => {
      const unchecked = this.#indexer.backlog?.unchecked ?? 0;
      if (unchecked > 0 && unchecked <= QUICK_LOOKUPS) await this.#scheduler?.takeCached();
      return job({ ...this.#index, planner, format });
    };
    const session = await this.#updateTerms();
    const modelId = this.#model?.cache.model;
    const result = run(session);
    const isSound = await result.then(
      // Not `hasNewModel`: the background work may have adopted the new one meanwhile.
      () => modelId === this.#model?.embedder.id,
      () => false,
    );
    const fresh = isSound ? session : await this.#updateTerms();
    return fresh === session ? result : run(fresh);
  }

  /** Embeds a text before it is written, so that the model does not run under the store's lock. */
  async probe(text: Draft): Promise<Probe> {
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
      text,
      read: (job) =>
        this.read(async (index) => {
          await this.#scheduler?.takeCached();
          return job(index, isUsable() ? vector : undefined);
        }),
      keep: () => isUsable() && this.#model?.cache.put(vectors.map((one, i) => [texts[i] as string, one])),
    };
  }

  /** Makes the vectors that `cachedVectors` gives, ahead of their turn. */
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

  async #updateTerms(): Promise<Session> {
    const session = await this.#indexer.update();
    this.#scheduler?.workInBackground();
    return session;
  }
}
