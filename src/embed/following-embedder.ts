import type { Calibration, Embedder, EmbedOptions } from "./embedder.ts";

/** A server's embedder, which is whichever one `pick` gives now. Its `id` changes with it, so indexes start afresh. */
export class FollowingEmbedder implements Embedder {
  readonly #pick: () => Embedder;
  #last: Embedder;

  constructor(pick: () => Embedder) {
    this.#pick = pick;
    this.#last = pick();
  }

  /** Looks again. Every read of an index asks for the `id`, so the other fields need not. */
  get current(): Embedder {
    this.#last = this.#pick();
    return this.#last;
  }

  get id(): string {
    return this.current.id;
  }

  get name(): string {
    return this.#last.name;
  }

  get calibration(): Calibration {
    return this.#last.calibration;
  }

  get queryCalibration(): Calibration {
    return this.#last.queryCalibration;
  }

  get multilingual(): boolean | undefined {
    return this.#last.multilingual;
  }

  get batchSize(): number {
    return this.#last.batchSize;
  }

  async embed(texts: string[], options: EmbedOptions): Promise<Float32Array[]> {
    const embedder = this.current;
    const vectors = await embedder.embed(texts, options);
    // The caller takes them for vectors of the `id` that it sees afterwards.
    return embedder === this.current ? vectors : this.embed(texts, options);
  }
}
