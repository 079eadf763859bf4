import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { workerUrl } from "../runtime/assets.ts";
import type { EmbedOptions } from "./embedder.ts";
import type { ModelSpec } from "./model-spec.ts";
import type { WorkerReply, WorkerRequest } from "./worker.ts";

interface Job {
  request: WorkerRequest;
  resolve(vector: Float32Array): void;
  reject(error: Error): void;
}

interface Lane {
  worker: Worker;
  job?: Job;
}

/**
 * Runs a model in workers, one text at a time, so that a query never waits for more than one.
 * Workers end with the process: terminating one during native inference aborts Bun.
 */
export class WorkerPool {
  readonly #spec: ModelSpec | undefined;
  readonly #mostWorkers: number;
  readonly #urgent: Job[] = [];
  readonly #backlog: Job[] = [];
  readonly #lanes = new Set<Lane>();
  #width = 1;
  /** A search asks for one query twice: for the entries, and for the past. */
  #last: { query: string; vectors: Float32Array[] } | undefined;

  /** Each worker holds its own copy of the model: without a `spec`, the bundled one. */
  constructor(mostWorkers: number, spec?: ModelSpec) {
    this.#mostWorkers = mostWorkers;
    this.#spec = spec;
  }

  async embed(texts: string[], options: EmbedOptions): Promise<Float32Array[]> {
    const query = options.role === "query" && texts.length === 1 ? texts[0] : undefined;
    if (query !== undefined && query === this.#last?.query) return this.#last.vectors;
    const vectors = await this.#run(texts, options);
    if (query !== undefined) this.#last = { query, vectors };
    return vectors;
  }

  #run(texts: string[], { role, urgent, allCores }: EmbedOptions): Promise<Float32Array[]> {
    if (!urgent) this.#width = allCores ? Math.min(availableParallelism(), this.#mostWorkers) : 1;
    const queue = urgent ? this.#urgent : this.#backlog;
    const vectors = texts.map(
      (text) =>
        new Promise<Float32Array>((resolve, reject) =>
          queue.push({ request: { text, role }, resolve, reject }),
        ),
    );
    this.#dispatch();
    return Promise.all(vectors);
  }

  #dispatch(): void {
    for (;;) {
      const lanes = [...this.#lanes];
      const busy = lanes.filter((lane) => lane.job).length;
      const job = busy < this.#width ? (this.#urgent.shift() ?? this.#backlog.shift()) : undefined;
      if (!job) return;
      const lane = lanes.find((candidate) => !candidate.job) ?? this.#startLane();
      lane.job = job;
      lane.worker.ref();
      lane.worker.postMessage(job.request);
    }
  }

  #startLane(): Lane {
    const lane: Lane = { worker: new Worker(workerUrl("embed/worker.ts"), { workerData: this.#spec }) };
    const settle = (reply: WorkerReply) => {
      if ("vector" in reply) lane.job?.resolve(reply.vector);
      else {
        // If the model failed to load, fail the waiting texts too, or each would retry the load.
        const waiting = reply.unloaded ? [...this.#urgent.splice(0), ...this.#backlog.splice(0)] : [];
        for (const job of [lane.job, ...waiting]) job?.reject(new Error(reply.error));
      }
      lane.job = undefined;
      lane.worker.unref();
      this.#dispatch();
    };
    const lose = (error: string) => this.#lanes.delete(lane) && settle({ error, unloaded: true });
    lane.worker
      .on("message", settle)
      .on("error", (error: Error) => lose(error.message))
      .on("exit", () => lose("the model's worker stopped"));
    this.#lanes.add(lane);
    return lane;
  }
}
