import { parentPort } from "node:worker_threads";
import { messageOf } from "../base/errors.ts";
import { loadModel } from "./onnx-model.ts";

export type WorkerReply = { vector: Float32Array } | { error: string };

let model: ReturnType<typeof loadModel> | undefined;

parentPort?.on("message", async (text: string) => {
  model ??= loadModel();
  const reply: WorkerReply = await model
    .then((embed) => embed(text))
    .then(
      (vector) => ({ vector }),
      (error) => ({ error: messageOf(error) }),
    );
  parentPort?.postMessage(reply);
});
