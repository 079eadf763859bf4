import type { Progress } from "../base/async.ts";
import { InkwellError } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { BUNDLED_MODEL } from "../embed/bundled-model.ts";
import type { Embedder } from "../embed/embedder.ts";
import { OnnxEmbedder } from "../embed/onnx-embedder.ts";
import type { Settings } from "../settings/settings.ts";

export interface EmbedderOptions {
  /** A server's calls never wait for a download; a single command does. */
  longLived?: boolean;
  progress?: Progress;
  log?: Log;
}

/** Nothing is loaded, downloaded or sent until the first text. */
export async function createEmbedder(
  settings: Settings,
  options: EmbedderOptions = {},
): Promise<Embedder | undefined> {
  const { embeddingProvider, embeddingModel = BUNDLED_MODEL.name, embeddingUrl } = settings;
  if (embeddingProvider === "none") return undefined;
  if (embeddingProvider === "openai")
    return (await import("./chosen-model.ts")).endpointEmbedder(settings, options);
  if (embeddingUrl)
    throw new InkwellError(
      "invalid",
      "--embedding-url has no effect on a local model; add --embedding-provider openai, or drop it.",
    );
  if (embeddingModel === BUNDLED_MODEL.name) return new OnnxEmbedder();
  return (await import("./chosen-model.ts")).localEmbedder(embeddingModel, settings, options);
}
