import { expect, test } from "bun:test";
import { dot, normalise } from "../../src/embed/embedder.ts";
import { embedFromFolder } from "../../src/embed/folder-model.ts";
import { unigram } from "../../src/embed/unigram.ts";
import {
  modelFolder,
  onnxModel,
  randomValues,
  rowOf,
  safetensors,
  staticModel,
  TOKENIZER,
  tableOf,
  VOCABULARY,
  WIDTH,
} from "../support/tiny-models.js";

const json = JSON.stringify;
const rows = (tokens) => tokens.split(" ").map((token) => rowOf(token));
const byColumn = (tokens, join) => rowOf("cat").map((_, i) => join(rows(tokens).map((row) => row[i])));
const mean = (tokens) => byColumn(tokens, (column) => column.reduce((a, b) => a + b) / column.length);
const max = (tokens) => byColumn(tokens, (column) => Math.max(...column));
const pooled = (config) => ({ ...onnxModel(), "1_Pooling/config.json": json(config) });
const module = (kind, path) => ({ type: `sentence_transformers.models.${kind}`, path });
const PROMPTS = {
  "config_sentence_transformers.json": json({ prompts: { query: "query: ", document: "passage: " } }),
};
const FRAMED = "[CLS] cat dog [SEP]";

const [weights, bias] = [randomValues(5 * WIDTH, 71), randomValues(5, 72)];
const DENSE = {
  "modules.json": json([
    module("Transformer", ""),
    module("Pooling", "1_Pooling"),
    module("Dense", "2_Dense"),
  ]),
  "2_Dense/config.json": json({ activation_function: "torch.nn.modules.activation.Tanh" }),
  "2_Dense/model.safetensors": safetensors({
    "linear.weight": [[5, WIDTH], weights],
    "linear.bias": [[5], bias],
  }),
};
const GEMMA = {
  ...onnxModel({ finished: true, external: "model.onnx_data" }),
  ...DENSE,
  "config.json": json({ model_type: "gemma3_text" }),
};
const clustered = staticModel(tableOf().subarray(0, 6 * WIDTH), {
  mapping: [[VOCABULARY.length], Int32Array.from(VOCABULARY, (token) => (token === "cat" ? 5 : 3))],
  weights: [[VOCABULARY.length], Float32Array.from(VOCABULARY, (token) => (token === "cat" ? 2 : 1))],
});

async function vectorOf(files, role = "document", text = "Cat dog") {
  return (await embedFromFolder("tiny", modelFolder(files))([text], { role, urgent: true }))[0];
}

test.each([
  ["mean pooling by default", onnxModel(), mean(FRAMED)],
  ["32-bit inputs and positions", onnxModel({ int32: true, extraInput: "position_ids" }), mean(FRAMED)],
  [
    "a limit of Infinity",
    { ...onnxModel(), "tokenizer_config.json": '{"model_max_length": Infinity}' },
    mean(FRAMED),
  ],
  ["external data", onnxModel({ external: "weights.bin" }), mean(FRAMED)],
  ["first-token pooling", pooled({ pooling_mode_cls_token: true }), rowOf("[CLS]")],
  ["last-token pooling", pooled({ pooling_mode: "lasttoken" }), rowOf("[SEP]")],
  [
    "two poolings",
    pooled({ pooling_mode_mean_tokens: true, pooling_mode_max_tokens: true }),
    [...max(FRAMED), ...mean(FRAMED)],
  ],
  [
    "a config with a byte-order mark",
    { ...onnxModel(), "1_Pooling/config.json": '\ufeff{"pooling_mode": "max"}\r\n' },
    max(FRAMED),
  ],
  [
    "a length limit, which keeps the closing token",
    { ...onnxModel(), "sentence_bert_config.json": json({ max_seq_length: 3 }) },
    mean("[CLS] cat [SEP]"),
  ],
  ["a document prefix", { ...onnxModel(), ...PROMPTS }, mean("[CLS] passage : cat dog [SEP]")],
  [
    "a prefix left out of the pooling",
    { ...pooled({ include_prompt: false }), ...PROMPTS },
    mean("cat dog [SEP]"),
  ],
  [
    "a dense layer",
    { ...onnxModel(), ...DENSE },
    bias.map((b, i) => Math.tanh(b + dot(mean(FRAMED), weights.subarray(i * WIDTH)))),
  ],
  ["EmbeddingGemma's layout", GEMMA, max("[CLS] title : none | text : cat dog [SEP]")],
  ["Model2Vec", staticModel(), mean("cat dog")],
  ["Model2Vec in half precision", staticModel(Float16Array.from(tableOf())), mean("cat dog")],
  [
    "Model2Vec in bytes",
    staticModel(Int8Array.from(tableOf(), (value) => Math.round(value * 127))),
    mean("cat dog"),
  ],
  ["Model2Vec with shared rows", clustered, mean("dog dog cat")],
  [
    "a static sentence-transformers model",
    {
      "modules.json": json([module("StaticEmbedding", "0_StaticEmbedding")]),
      "0_StaticEmbedding/tokenizer.json": TOKENIZER,
      "0_StaticEmbedding/model.safetensors": safetensors({
        "embedding.weight": [[VOCABULARY.length, WIDTH], tableOf()],
      }),
    },
    mean("cat dog"),
  ],
])("%s gives the right vector", async (_, files, expected) => {
  const vector = await vectorOf(files);
  expect(vector).toHaveLength(expected.length);
  expect(dot(vector, normalise(Float32Array.from(expected)))).toBeGreaterThan(0.9999);
});

test("a query gets the query's prefix, from the model's files or from its family", async () => {
  const own = await vectorOf({ ...onnxModel(), ...PROMPTS }, "query");
  expect(dot(own, normalise(mean("[CLS] query : cat dog [SEP]")))).toBeCloseTo(1, 5);
  const gemma = normalise(max("[CLS] task : search result | query : cat dog [SEP]"));
  expect(dot(await vectorOf(GEMMA, "query"), gemma)).toBeCloseTo(1, 5);
});

test("a static model ignores unknown words", async () => {
  expect(await vectorOf(staticModel(), "query", "zebra cat")).toEqual(normalise(rowOf("cat")));
  expect(await vectorOf(staticModel(), "query", "zebra")).toEqual(new Float32Array(WIDTH));
});

test("Unigram takes the likeliest pieces, and joins unknown characters", () => {
  const pieces = unigram(
    [
      ["<unk>", 0],
      ["a", -3],
      ["b", -3],
      ["c", -3],
      ["ab", -5],
      ["bc", -1],
      ["🙂", -2],
    ],
    0,
  );
  expect(pieces(["abc", "ab", "a𝒳x🙂"])).toEqual(["a", "bc", "ab", "a", "<unk>", "🙂"]);
});

test.each([
  [{ "tokenizer.json": TOKENIZER }, /no ONNX file/],
  [{ "onnx/model.onnx": onnxModel()["onnx/model.onnx"] }, /tokenizer.json is missing/],
  [{ ...onnxModel(), "tokenizer.json": "{}" }, /no usable tokenizer/],
  [{ ...onnxModel(), "config.json": "{" }, /config.json cannot be read as JSON/],
  [{ ...onnxModel(), "onnx/model.onnx": "version https://git-lfs" }, /ONNX Runtime cannot load it/],
  [onnxModel({ extraInput: "pixel_values" }), /needs the input "pixel_values"/],
  [{ ...onnxModel(), "modules.json": json([module("Pooling", "../other")]) }, /outside its folder/],
  [
    { ...staticModel(), "model.safetensors": staticModel()["model.safetensors"].subarray(0, 200) },
    /cut short/,
  ],
  [staticModel(tableOf().subarray(0, 2 * WIDTH)), /fewer rows/],
])("a broken model says what is wrong: %#", async (files, reason) => {
  expect(await vectorOf(files).catch((error) => error.message)).toMatch(reason);
});
