import { Tensor } from "onnxruntime-common";
import { normalise } from "./embedder.ts";
import type { Model, OnnxSpec, Recipe } from "./model-spec.ts";
import { type OnnxSession, openSession } from "./onnx-session.ts";
import { loadLayer, pool } from "./pooling.ts";
import { readTokenizer, type Tokenizer } from "./tokenizer.ts";

const FINISHED_OUTPUTS = ["sentence_embedding", "sentence_embeddings", "text_embeds"];
const TOKEN_OUTPUTS = ["last_hidden_state", "token_embeddings"];

const COLUMNS: Record<string, (id: number, position: number) => number> = {
  input_ids: (id) => id,
  attention_mask: () => 1,
  token_type_ids: () => 0,
  position_ids: (_, position) => position,
};

export async function loadOnnxModel(spec: OnnxSpec): Promise<Model> {
  const tokenizer = readTokenizer(spec.tokenizer);
  return transformer(await openSession(spec.weights, spec.externalData), tokenizer, spec);
}

/** One text at a time: batches are no faster, and change a quantised model's vectors. */
export function transformer(session: OnnxSession, tokenizer: Tokenizer, recipe: Recipe): Model {
  const columns = Object.entries(session.inputs).map(([name, type]) => {
    const cell = COLUMNS[name];
    if (cell) return { name, type, cell };
    session.dispose();
    throw new Error(`it needs the input "${name}"; export it for feature extraction, without a cache`);
  });
  const output =
    [...FINISHED_OUTPUTS, ...TOKEN_OUTPUTS].find((name) => session.outputs.includes(name)) ??
    session.outputs[0] ??
    "";
  // A graph that gives the sentence's vector has its pooling and layers inside.
  const layers = FINISHED_OUTPUTS.includes(output) ? [] : recipe.layers.map(loadLayer);
  const cased = (text: string) => (recipe.lowerCase ? text.toLowerCase() : text);

  return async (text, role) => {
    const prefix = recipe.prefixes[role];
    const ids = tokenizer.framed(cased(prefix + text), recipe.maxTokens);
    const feeds = columns.map(({ name, type, cell }) => [
      name,
      new Tensor(type, ids.map(cell), [1, ids.length]),
    ]);
    const result = await session.run(Object.fromEntries(feeds), output);
    const values = floatsOf(result);
    if (result.dims.length < 3) return normalise(values);
    const skipped =
      prefix && !recipe.poolsPrefix
        ? tokenizer.framed(cased(prefix.trimEnd()), recipe.maxTokens).length - 1
        : 0;
    const pooled = pool(values, ids.length, recipe.pooling, skipped);
    return normalise(layers.reduce((vector, layer) => layer(vector), pooled));
  };
}

function floatsOf({ type, data }: Tensor): Float32Array {
  if (data instanceof Float32Array) return data;
  if (type === "float16" && data instanceof Uint16Array)
    return new Float32Array(new Float16Array(data.buffer, data.byteOffset, data.length));
  if (type.startsWith("float")) return new Float32Array(data as ArrayLike<number>);
  throw new Error(`its output is ${type}; choose an export whose output is floating-point`);
}
