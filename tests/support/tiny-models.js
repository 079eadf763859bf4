// Models of a few hundred bytes in each real layout. A token's vector is a row of a seeded table.
import { tempFolder, writeFiles } from "./inkwell.js";

export const WIDTH = 24;
const SPECIAL = ["[UNK]", "[CLS]", "[SEP]"];
const WORDS =
  "cat kitten dog puppy car automobile query passage task search result title none text : |".split(" ");
export const VOCABULARY = [...SPECIAL, ...WORDS];
const SYNONYMS = { kitten: "cat", puppy: "dog", automobile: "car" };

export function randomValues(count, seed) {
  return Float32Array.from(
    { length: count },
    (_, i) => (Math.sin(seed * 127.1 + i * 311.7) * 43758.5453) % 1,
  );
}

/** Synonyms share a row, and the framing tokens weigh little. */
export function rowOf(token, seed = 0, synonyms = SYNONYMS) {
  const row = randomValues(WIDTH, VOCABULARY.indexOf(synonyms[token] ?? token) + 1 + seed * 100);
  return SPECIAL.includes(token) ? row.map((value) => value / 20) : row;
}

export function tableOf(seed, synonyms) {
  return Float32Array.from(VOCABULARY.flatMap((token) => [...rowOf(token, seed, synonyms)]));
}

export const TOKENIZER = JSON.stringify({
  added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true, normalized: false })),
  normalizer: { type: "Lowercase" },
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
  decoder: null,
  model: {
    type: "WordPiece",
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
    vocab: Object.fromEntries(VOCABULARY.map((token, id) => [token, id])),
  },
});

const bytesOf = (values) => Buffer.from(values.buffer, values.byteOffset, values.byteLength);
const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);

/** A protobuf message from pairs of field number and value. */
function message(...fields) {
  return Buffer.concat(
    fields.map(([field, value]) =>
      typeof value === "number"
        ? Buffer.from([...varint(field << 3), ...varint(value)])
        : Buffer.concat([
            Buffer.from([...varint((field << 3) | 2), ...varint(value.length)]),
            Buffer.from(value),
          ]),
    ),
  );
}

const [FLOAT, INT32, INT64] = [1, 6, 7];
const valueInfo = (name, type) => message([1, name], [2, message([1, message([1, type])])]);
const node = (op, inputs, output, ...attributes) =>
  message(...inputs.map((input) => [1, input]), [2, output], [4, op], ...attributes.map((one) => [5, one]));

/** With `finished` the graph also gives a `sentence_embedding`: the largest value of each column. */
export function onnxModel({ table = tableOf(), external, finished, int32, extraInput } = {}) {
  const data = external
    ? [
        [13, message([1, "location"], [2, external])],
        [14, 1],
      ]
    : [[9, bytesOf(table)]];
  const maximum = node(
    "ReduceMax",
    ["last_hidden_state"],
    "sentence_embedding",
    message([1, "axes"], [8, 1], [20, 7]),
    message([1, "keepdims"], [3, 0], [20, 2]),
  );
  const inputs = ["input_ids", "attention_mask", ...(extraInput ? [extraInput] : [])];
  const graph = message(
    [1, node("Gather", ["table", "input_ids"], "last_hidden_state")],
    [2, "tiny"],
    [5, message([1, VOCABULARY.length], [1, WIDTH], [2, FLOAT], [8, "table"], ...data)],
    ...inputs.map((name) => [11, valueInfo(name, int32 ? INT32 : INT64)]),
    [12, valueInfo("last_hidden_state", FLOAT)],
    ...(finished
      ? [
          [1, maximum],
          [12, valueInfo("sentence_embedding", FLOAT)],
        ]
      : []),
  );
  return {
    "onnx/model.onnx": message([1, 8], [7, graph], [8, message([2, 13])]),
    "tokenizer.json": TOKENIZER,
    ...(external && { [`onnx/${external}`]: bytesOf(table) }),
  };
}

const DTYPES = { Float32Array: "F32", Float16Array: "F16", Int8Array: "I8", Int32Array: "I32" };

/** From `{name: [shape, typed array]}`. */
export function safetensors(tensors) {
  let at = 0;
  const entries = Object.entries(tensors).map(([name, [shape, values]]) => {
    at += values.byteLength;
    return [
      name,
      { dtype: DTYPES[values.constructor.name], shape, data_offsets: [at - values.byteLength, at] },
    ];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const parts = Object.values(tensors).map(([, values]) => bytesOf(values));
  return Buffer.concat([bytesOf(BigUint64Array.of(BigInt(header.length))), header, ...parts]);
}

export function staticModel(table = tableOf(), more = {}) {
  return {
    "config.json": '{"model_type": "model2vec"}',
    "tokenizer.json": TOKENIZER,
    "model.safetensors": safetensors({ embeddings: [[table.length / WIDTH, WIDTH], table], ...more }),
  };
}

export function modelFolder(files) {
  const folder = tempFolder();
  writeFiles(folder, files);
  return folder;
}

/** Entries that only a model finds for "kitten", "puppy" and "automobile". */
export const ANIMALS = { "cat.md": "# cat\n\ncat", "dog.md": "# dog\n\ndog", "car.md": "# car\n\ncar" };
