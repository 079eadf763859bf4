import { BUNDLED_MODEL } from "./bundled-model.ts";
import { type Measurement, measure } from "./calibration.ts";
import type { Calibration, Embed, Embedder, EmbedOptions } from "./embedder.ts";
import type { ModelRecord } from "./model-record.ts";

type Source = Pick<Embedder, "name" | "batchSize" | "isEndpoint"> & { id(): string; embed: Embed };

/** A model that the user chose. It is calibrated before it returns its first vector. */
export class ChosenEmbedder implements Embedder {
  readonly name: string;
  readonly batchSize: number;
  readonly isEndpoint: boolean | undefined;
  readonly #id: () => string;
  readonly #embed: Embed;
  readonly #record: ModelRecord;
  // Kept apart by urgency, so that a query never waits out the background work's longer timeout.
  readonly #measuring = new Map<boolean, Promise<void>>();
  #known: (Measurement & { id: string }) | undefined;

  constructor({ name, id, batchSize, isEndpoint, embed }: Source, record: ModelRecord) {
    this.name = name;
    this.#id = id;
    this.batchSize = batchSize;
    this.isEndpoint = isEndpoint;
    this.#embed = embed;
    this.#record = record;
  }

  get id(): string {
    return this.#id();
  }

  get calibration(): Calibration {
    return this.#measurement()?.documents ?? BUNDLED_MODEL.calibration;
  }

  get queryCalibration(): Calibration {
    return this.#measurement()?.queries ?? BUNDLED_MODEL.calibration;
  }

  get multilingual(): boolean | undefined {
    return this.#measurement()?.multilingual;
  }

  async embed(texts: string[], options: EmbedOptions): Promise<Float32Array[]> {
    const vectors = await this.#embed(texts, options);
    if (!this.#measurement()) await this.#measure(options.urgent);
    return vectors;
  }

  #measurement(): Measurement | undefined {
    if (this.#known?.id !== this.id) {
      const { measured } = this.#record.read();
      this.#known = measured?.id === this.id ? measured : undefined;
    }
    return this.#known;
  }

  #measure(urgent: boolean): Promise<void> {
    const { id } = this;
    const running =
      this.#measuring.get(urgent) ??
      measure(this.#embed, urgent)
        .then((measurement) => {
          this.#known = { ...measurement, id };
          this.#record.update({ measured: this.#known });
        })
        .finally(() => this.#measuring.delete(urgent));
    this.#measuring.set(urgent, running);
    return running;
  }
}
