import { normalise } from "./embedder.ts";
import type { Model, StaticSpec } from "./model-spec.ts";
import { Safetensors } from "./safetensors.ts";
import { readTokenizer } from "./tokenizer.ts";

/** Model2Vec: a text's vector is the mean of its known tokens' rows. Rows are read as they are needed. */
export function loadStaticModel(spec: StaticSpec): Model {
  const tokenizer = readTokenizer(spec.tokenizer);
  const file = new Safetensors(spec.weights);
  const table = file.has("embedding.weight") ? "embedding.weight" : "embeddings";
  const [, width = 0] = file.shape(table);
  // A model with a quantised vocabulary shares each row between tokens, and weighs it for each.
  const [mapping, weights] = ["mapping", "weights"].map((name) =>
    file.has(name) ? file.read(name) : undefined,
  );

  return (text, role) => {
    const sum = new Float32Array(width);
    for (const id of tokenizer.bare(spec.prefixes[role] + text, spec.maxTokens)) {
      if (id === tokenizer.unknownId) continue;
      const row = file.read(table, (mapping?.[id] ?? id) * width, width);
      const weight = weights?.[id] ?? 1;
      for (let i = 0; i < width; i++) sum[i] = (sum[i] as number) + (row[i] as number) * weight;
    }
    return normalise(sum);
  };
}
