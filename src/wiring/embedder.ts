import type { Embedder } from "../embed/embedder.ts";
import { OnnxEmbedder } from "../embed/onnx-embedder.ts";
import type { Settings } from "../settings/settings.ts";

/** Nothing is loaded until the first text. */
export async function createEmbedder(settings: Settings): Promise<Embedder | undefined> {
  return settings.embeddingProvider === "none" ? undefined : new OnnxEmbedder();
}
