import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { workerUrl } from "../runtime/assets.ts";
import { BUNDLED_MODEL } from "./bundled-model.ts";
import type { Embedder, EmbedOptions } from "./embedder.ts";
import type { WorkerReply } from "./worker.ts";

interface Job {
  text: string;
  resolve(vector: Float32Array): void;
  reject(error: Error): void;
}

interface Lane {
  worker: Worker;
  job?: Job;
}

// Each worker holds its own copy of the model.
const MOST_WORKERS = 8;

/**
 * Runs the model in workers, one text at a time, so that a query never waits for more than one.
 * Workers end with the process: terminating one during native inference aborts Bun.
 */
export class OnnxEmbedder implements Embedder {
  readonly name = BUNDLED_MODEL.name;
  readonly id = `onnx-${BUNDLED_MODEL.weights.sha256.slice(0, 16)}`;
  readonly calibration = BUNDLED_MODEL.calibration;
  readonly batchSize = 16;
  readonly #urgent: Job[] = [];
  readonly #backlog: Job[] = [];
  readonly #lanes = new Set<Lane>();
  #width = 1;

  embed(texts: string[], { urgent, allCores }: EmbedOptions): Promise<Float32Array[]> {
    if (!urgent) this.#width = allCores ? Math.min(availableParallelism(), MOST_WORKERS) : 1;
    const queue = urgent ? this.#urgent : this.#backlog;
    const vectors = texts.map(
      (text) => new Promise<Float32Array>((resolve, reject) => queue.push({ text, resolve, reject })),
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
      lane.worker.postMessage(job.text);
    }
  }

  #startLane(): Lane {
    const lane: Lane = { worker: new Worker(workerUrl("embed/worker.ts")) };
    const settle = (reply: WorkerReply) => {
      if ("vector" in reply) lane.job?.resolve(reply.vector);
      else lane.job?.reject(new Error(reply.error));
      lane.job = undefined;
      lane.worker.unref();
      this.#dispatch();
    };
    lane.worker.on("message", settle).on("error", (error: Error) => {
      this.#lanes.delete(lane);
      settle({ error: error.message });
    });
    this.#lanes.add(lane);
    return lane;
  }
}
