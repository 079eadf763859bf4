import { invalid, ioError, isBug, messageOf } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { prepareBundledModel } from "../embed/bundled-loader.ts";
import type { Embedder } from "../embed/embedder.ts";
import { OnnxEmbedder } from "../embed/onnx-embedder.ts";
import { createEmbedder } from "../wiring/embedder.ts";
import type { Invocation } from "./command.ts";
import { progressBar } from "./terminal.ts";

export async function fetchModel({ settings, print }: Invocation): Promise<undefined> {
  const embedder = await createEmbedder(settings, {
    longLived: false,
    progress: progressBar(),
    log: stderrLog,
  });
  if (!embedder)
    throw invalid(
      'There is no model to fetch; choose one with "inkwell model <name>" or --embedding-provider.',
    );
  await tryModel(embedder);
  await print({ success: true, model: embedder.name }, () => `${embedder.name} is ready.`);
}

/** Downloads and runs it. `outcome` follows the error, if there is one. */
export async function tryModel(embedder: Embedder, outcome = ""): Promise<void> {
  try {
    // Prepare it in this process: the embedder's worker would run `fetch-model` again.
    if (embedder instanceof OnnxEmbedder) await prepareBundledModel();
    else await embedder.embed(["ready"], { role: "query", urgent: false });
  } catch (error) {
    if (isBug(error)) throw error;
    throw ioError(`${embedder.name} cannot be used: ${messageOf(error)}.${outcome}`);
  }
}
