import { createReadStream, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf } from "../base/errors.ts";
import { listFolder } from "../base/files.ts";
import { familyOf } from "./families.ts";
import type { Layer, ModelSpec, Pooling, Prefixes } from "./model-spec.ts";

/** A model's files, by their paths under `folder`. */
export interface ModelFiles {
  folder: string;
  /** Whether the model has this file. If so it is in `folder` afterwards. */
  obtain(path: string): Promise<boolean>;
}

/** The files hold nothing that can be run. */
export class NoModel extends Error {}

type Config = Record<string, unknown>;
type Module = { type: string; path: string };

// Attention's cost grows with the square of the length, and a long entry is embedded in passages anyway.
const MOST_TOKENS = 512;
// Quantised first: a quarter of the download and of the memory.
const GRAPHS = [
  "onnx/model_quantized.onnx",
  "onnx/model_quint8_avx2.onnx",
  "onnx/model.onnx",
  "model_quantized.onnx",
  "model.onnx",
];
// In the order in which sentence-transformers joins them.
const POOLING_KEYS: Record<Pooling, string> = {
  cls: "pooling_mode_cls_token",
  max: "pooling_mode_max_tokens",
  mean: "pooling_mode_mean_tokens",
  mean_sqrt_len_tokens: "pooling_mode_mean_sqrt_len_tokens",
  weightedmean: "pooling_mode_weightedmean_tokens",
  lasttoken: "pooling_mode_lasttoken",
};

/** Works out how to run a model from its own files, and asks for no file that it will not use. */
export async function specOf(name: string, files: ModelFiles): Promise<ModelSpec> {
  const config = await readJson(files, "config.json");
  const modules = Object.values(await readJson(files, "modules.json")) as Module[];
  const moduleOf = (kind: string) => modules.find(({ type }) => String(type).endsWith(`.${kind}`));
  const { prompts, default_prompt_name } = await readJson(files, "config_sentence_transformers.json");
  const family = familyOf(name, config._name_or_path, config.model_type);
  const prefixes = prefixesOf((prompts ?? {}) as Config, default_prompt_name);

  const table = moduleOf("StaticEmbedding");
  if (table || config.model_type === "model2vec" || "apply_pca" in config) {
    return {
      kind: "static",
      tokenizer: await required(files, posix.join(table?.path ?? "", "tokenizer.json")),
      weights: await required(files, posix.join(table?.path ?? "", "model.safetensors")),
      maxTokens: Number(config.max_length) || MOST_TOKENS,
      prefixes: prefixes ?? { query: "", document: "" },
    };
  }

  const graph = await graphOf(files);
  const externalData = await externalDataOf(join(files.folder, graph));
  for (const path of externalData) await required(files, posix.join(posix.dirname(graph), path));
  const sentence = await readJson(files, "sentence_bert_config.json");
  const { model_max_length } = await readJson(files, "tokenizer_config.json");
  const pooling = await readJson(files, posix.join(moduleOf("Pooling")?.path ?? "1_Pooling", "config.json"));
  const limits = [sentence.max_seq_length ?? model_max_length, config.max_position_embeddings, MOST_TOKENS];
  return {
    kind: "onnx",
    tokenizer: await required(files, "tokenizer.json"),
    weights: join(files.folder, graph),
    externalData,
    maxTokens: Math.min(...limits.map(Number).filter((limit) => limit > 0)),
    prefixes: prefixes ?? family.prefixes,
    lowerCase: sentence.do_lower_case === true,
    pooling: poolingOf(pooling) ?? [family.pooling],
    poolsPrefix: pooling.include_prompt !== false,
    layers: await layersOf(files, modules),
  };
}

function prefixesOf(prompts: Config, fallback: unknown): Prefixes | undefined {
  const first = (...keys: string[]) =>
    String([...keys, String(fallback)].map((key) => prompts[key]).find(Boolean) ?? "");
  const query = first("query", "search_query", "retrieval.query");
  const document = first("document", "passage", "corpus", "search_document", "retrieval.passage");
  return query || document ? { query, document } : undefined;
}

function poolingOf(config: Config): Pooling[] | undefined {
  const known = Object.keys(POOLING_KEYS) as Pooling[];
  const modes = config.pooling_mode
    ? ([config.pooling_mode].flat() as Pooling[])
    : known.filter((mode) => config[POOLING_KEYS[mode]]);
  const odd = modes.find((mode) => !known.includes(mode));
  if (odd) throw new Error(`its pooling "${odd}" is unknown; use one of ${known.join(", ")}`);
  return modes.length ? modes : undefined;
}

async function layersOf(files: ModelFiles, modules: Module[]): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const { type, path } of modules) {
    if (String(type).endsWith(".Normalize")) layers.push({ kind: "normalise" });
    if (!String(type).endsWith(".Dense")) continue;
    const { activation_function = "Tanh" } = await readJson(files, posix.join(path, "config.json"));
    const weights = posix.join(path, "model.safetensors");
    // The file is needed only if the graph lacks these layers.
    await files.obtain(inside(weights));
    const activation = String(activation_function).split(".").at(-1) ?? "";
    layers.push({ kind: "dense", weights: join(files.folder, weights), activation });
  }
  return layers;
}

async function graphOf(files: ModelFiles): Promise<string> {
  for (const path of GRAPHS) if (await files.obtain(path)) return path;
  for (const under of ["onnx", "."]) {
    const [other] = listFolder(join(files.folder, under))
      .map(({ name }) => name)
      .filter((name) => name.endsWith(".onnx"))
      .sort();
    if (other) return posix.join(under, other);
  }
  throw new NoModel(
    "it has no ONNX file (onnx/model.onnx) and is no Model2Vec model; choose an ONNX export of it",
  );
}

/** The files that hold a graph's weights. Protobuf writes each as these bytes, a length and the name. */
async function externalDataOf(graph: string): Promise<string[]> {
  const mark = Buffer.from("\x0a\x08location\x12");
  const names = new Set<string>();
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(graph, { highWaterMark: 1 << 20 })) {
    const bytes = Buffer.concat([tail, chunk]);
    for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
      const start = at + mark.length + 1;
      const end = start + (bytes[start - 1] ?? 0);
      if (end <= bytes.length) names.add(bytes.toString("utf8", start, end));
    }
    tail = bytes.subarray(-256);
  }
  return [...names];
}

async function readJson(files: ModelFiles, path: string): Promise<Config> {
  if (!(await files.obtain(inside(path)))) return {};
  try {
    const text = readFileSync(join(files.folder, path), "utf8").trimStart();
    // Python writes these two as if they were JSON.
    return JSON.parse(text.replace(/(?<!\\)":\s*(?:-?Infinity|NaN)(?=\s*[,}])/g, '": null')) ?? {};
  } catch (error) {
    throw new Error(
      `${join(files.folder, path)} cannot be read as JSON (${messageOf(error)}); mend or replace it`,
    );
  }
}

async function required(files: ModelFiles, path: string): Promise<string> {
  if (await files.obtain(inside(path))) return join(files.folder, path);
  throw new Error(`its ${path} is missing; add it, or choose another model`);
}

/** File names that come from a model's own configuration are untrusted input. */
function inside(path: string): string {
  if (/^\/|[\\:]|(?:^|\/)\.\.(?:\/|$)/.test(path))
    throw new Error(`it names ${path}, outside its folder; choose another model`);
  return path;
}
