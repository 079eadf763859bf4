import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../base/errors.ts";
import type { Role } from "./embedder.ts";
import type { Model, ModelSpec } from "./model-spec.ts";

export type WorkerRequest = { text: string; role: Role };
export type WorkerReply = { vector: Float32Array } | { error: string; unloaded: boolean };

async function load(spec: ModelSpec | undefined): Promise<Model> {
  if (!spec) return (await import("./bundled-loader.ts")).loadBundledModel();
  if (spec.kind === "static") return (await import("./static-model.ts")).loadStaticModel(spec);
  return (await import("./onnx-model.ts")).loadOnnxModel(spec);
}

let model: Model | undefined;

// The pool sends one text at a time.
async function answer({ text, role }: WorkerRequest): Promise<WorkerReply> {
  try {
    model ??= await load(workerData ?? undefined);
    const vector = await model(text, role);
    if (!vector.every(Number.isFinite)) throw new Error("it gave a vector that is not made of numbers");
    return { vector };
  } catch (error) {
    return { error: messageOf(error), unloaded: !model };
  }
}

parentPort?.on("message", async (request: WorkerRequest) => parentPort?.postMessage(await answer(request)));
