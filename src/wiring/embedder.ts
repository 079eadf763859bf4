import { invalid } from "../base/errors.ts";
import { BUNDLED_MODEL } from "../embed/bundled-model.ts";
import type { Embedder } from "../embed/embedder.ts";
import { OnnxEmbedder } from "../embed/onnx-embedder.ts";
import type { Settings } from "../settings/settings.ts";
import type { EmbedderOptions } from "./chosen-model.ts";

/** Nothing is loaded, downloaded or sent until the first text. */
export async function createEmbedder(
  settings: Settings,
  options: EmbedderOptions,
): Promise<Embedder | undefined> {
  const { embeddingProvider, embeddingModel = BUNDLED_MODEL.name, embeddingUrl } = settings;
  if (embeddingProvider === "none") return undefined;
  if (embeddingProvider === "openai")
    return (await import("./chosen-model.ts")).endpointEmbedder(settings, options);
  if (embeddingUrl)
    throw invalid(
      "--embedding-url has no effect on a local model; add --embedding-provider openai, or drop it.",
    );
  if (embeddingModel === BUNDLED_MODEL.name) return new OnnxEmbedder();
  return (await import("./chosen-model.ts")).localEmbedder(embeddingModel, settings, options);
}
