import { shortHash } from "../base/hash.ts";
import { dot, type EmbedOptions } from "./embedder.ts";
import { type Endpoint, EndpointClient } from "./endpoint-client.ts";
import { familyOf } from "./families.ts";
import type { ModelRecord } from "./model-record.ts";
import type { Prefixes } from "./model-spec.ts";

const CALL_PATIENCE_MS = 3000;
const COMMAND_PATIENCE_MS = 10_000;
const BACKLOG_PATIENCE_MS = 120_000;
const SIGNATURE_TEXT = "Which model is this?";
const SAME_MODEL_FROM = 0.98;
const TRUST_MS = 60_000;

/**
 * A model behind an endpoint. The same name may come to serve another model (llama.cpp ignores it, and Ollama's tags
 * move). So once a minute a fixed text is embedded too, and a change in its vector shows a change of model.
 */
export class EndpointModel {
  /** Empty for the first model that the store saw there, and different for each later one. */
  generation: string;
  readonly #client: EndpointClient;
  readonly #record: ModelRecord;
  readonly #prefixes: Prefixes;
  readonly #urgentPatience: number;
  #signature: number[] | undefined;
  #trustedUntil = 0;

  /** `patient`: a single command can wait for a server to load its model. */
  constructor(endpoint: Endpoint, record: ModelRecord, patient: boolean) {
    const { generation = "", signature } = record.read();
    this.generation = generation;
    this.#signature = signature;
    this.#client = new EndpointClient(endpoint);
    this.#record = record;
    this.#prefixes = familyOf(endpoint.model).prefixes;
    this.#urgentPatience = patient ? COMMAND_PATIENCE_MS : CALL_PATIENCE_MS;
  }

  async embed(texts: string[], { role, urgent }: EmbedOptions): Promise<Float32Array[]> {
    const inputs = texts.map((text) => this.#prefixes[role] + text);
    const due = Date.now() >= this.#trustedUntil;
    try {
      const patience = urgent ? this.#urgentPatience : BACKLOG_PATIENCE_MS;
      const vectors = await this.#client.embed(due ? [...inputs, SIGNATURE_TEXT] : inputs, patience);
      if (due) this.#identify(vectors.pop() as Float32Array);
      if (vectors.every(({ length }) => length === this.#signature?.length)) return vectors;
      if (due) throw new Error("the endpoint's vectors differ in length; check --embedding-url");
      this.#trustedUntil = 0;
      return await this.embed(texts, { role, urgent });
    } catch (error) {
      // An outage may be a restart with another model.
      this.#trustedUntil = 0;
      throw error;
    }
  }

  /** Another model starts a new generation, which other processes on the store then take up too. */
  #identify(vector: Float32Array): void {
    const saved = this.#record.read();
    if (isSame(saved.signature, vector)) {
      this.#signature = saved.signature;
      this.generation = saved.generation ?? "";
    } else {
      if (!isSame(this.#signature, vector)) {
        if (this.#signature ?? saved.signature) this.generation = shortHash(vector.join());
        this.#signature = [...vector];
      }
      this.#record.update({ signature: this.#signature, generation: this.generation });
    }
    this.#trustedUntil = Date.now() + TRUST_MS;
  }
}

function isSame(signature: number[] | undefined, vector: Float32Array): boolean {
  if (signature?.length !== vector.length) return false;
  return dot(signature, vector) >= SAME_MODEL_FROM || vector.every((value, i) => value === signature[i]);
}
