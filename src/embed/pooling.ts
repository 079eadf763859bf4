import { dot, normalise } from "./embedder.ts";
import type { Layer, Pooling } from "./model-spec.ts";
import { Safetensors } from "./safetensors.ts";

type Rows = Float32Array[];

function sum(rows: Rows, weightOf: (row: number) => number, divisor: number): Float32Array {
  const total = new Float32Array(rows[0]?.length ?? 0);
  rows.forEach((row, at) => {
    const weight = weightOf(at);
    for (let i = 0; i < total.length; i++) total[i] = (total[i] as number) + (row[i] as number) * weight;
  });
  return divisor === 1 ? total : total.map((value) => value / divisor);
}

/** `rows` are the vectors of the text's own tokens; `all` also has those of the prompt before it. */
const POOLS: Record<Pooling, (rows: Rows, all: Rows) => Float32Array> = {
  cls: (_, all) => all[0] as Float32Array,
  lasttoken: (rows) => rows.at(-1) as Float32Array,
  max: (rows) => rows.reduce((most, row) => most.map((value, i) => Math.max(value, row[i] as number))),
  mean: (rows) => sum(rows, () => 1, rows.length),
  mean_sqrt_len_tokens: (rows) => sum(rows, () => 1, Math.sqrt(rows.length)),
  weightedmean(rows, all) {
    const first = all.length - rows.length + 1;
    return sum(rows, (at) => first + at, (rows.length * (first + all.length)) / 2);
  },
};

/** One vector from a matrix with a row for each token, of which the first `skipped` do not count. */
export function pool(matrix: Float32Array, tokens: number, modes: Pooling[], skipped: number): Float32Array {
  const width = matrix.length / tokens;
  const all = Array.from({ length: tokens }, (_, at) => matrix.subarray(at * width, (at + 1) * width));
  const rows = all.slice(Math.min(skipped, tokens - 1));
  const joined = new Float32Array(width * modes.length);
  for (const [at, mode] of modes.entries()) joined.set(POOLS[mode](rows, all), at * width);
  return joined;
}

const ACTIVATIONS: Record<string, (value: number) => number> = {
  Identity: (value) => value,
  Tanh: Math.tanh,
  ReLU: (value) => Math.max(0, value),
  Sigmoid: (value) => 1 / (1 + Math.exp(-value)),
};

export function loadLayer(layer: Layer): (vector: Float32Array) => Float32Array {
  if (layer.kind === "normalise") return normalise;
  const activate = ACTIVATIONS[layer.activation];
  if (!activate)
    throw new Error(`its activation ${layer.activation} is unknown; export it with its dense layers inside`);
  const file = new Safetensors(layer.weights);
  const [outputs = 0, inputs = 0] = file.shape("linear.weight");
  const weights = file.read("linear.weight");
  const bias = file.has("linear.bias") ? file.read("linear.bias") : new Float32Array(outputs);
  file.close();
  return (vector) => {
    if (vector.length !== inputs)
      throw new Error(`${layer.weights} takes ${inputs} numbers, not ${vector.length}; replace it`);
    return bias.map((offset, row) =>
      activate(offset + dot(vector, weights.subarray(row * inputs, (row + 1) * inputs))),
    );
  };
}
