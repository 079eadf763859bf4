import { expect, test } from "bun:test";
import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { BUNDLED_MODEL } from "../../src/embed/bundled-model.ts";
import { measure } from "../../src/embed/calibration.ts";
import { PARAPHRASES } from "../../src/embed/calibration-texts.ts";
import { calibrated, dot, normalise } from "../../src/embed/embedder.ts";
import { mostlyNotEnglish } from "../../src/embed/language.ts";
import { OnnxEmbedder } from "../../src/embed/onnx-embedder.ts";
import { transformer } from "../../src/embed/onnx-model.ts";
import { openSession } from "../../src/embed/onnx-session.ts";
import { packTokenizer, parseTokenizer, unpackTokenizer } from "../../src/embed/tokenizer.ts";
import { readAsset } from "../../src/runtime/assets.ts";
import {
  connect,
  DENO,
  eventually,
  openStore,
  outsideData,
  readFiles,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { ANIMALS, modelFolder, onnxModel, staticModel, tableOf } from "../support/tiny-models.js";

const bundled = new OnnxEmbedder();
const embed = (texts, options) => bundled.embed(texts, options);
const tokenizerJson = readAsset(BUNDLED_MODEL.tokenizer.asset).toString();
const nearest = async ({ call }, query) =>
  (await call("search", { query, mode: "semantic" })).results[0]?.title;
const openWith = (folder, options) =>
  openStore({ files: ANIMALS, model: true, flags: ["--embedding-model", folder], ...options });

test("the prepared model gives exactly the vectors of the published one", async () => {
  const recipe = { maxTokens: 256, prefixes: { query: "" }, pooling: ["mean"], layers: [] };
  const session = await openSession(readAsset(BUNDLED_MODEL.weights.asset));
  const published = transformer(session, parseTokenizer(tokenizerJson), recipe);
  for (const text of ["", "Naïve [SEP] 数据库 🙂", PARAPHRASES.flat().join(" ")])
    expect(await embed([text], { role: "query", urgent: true })).toEqual([await published(text, "query")]);
  expect(bundled.id).toBe("onnx-afdb6f1a0e45b715");
});

test("the packed tokenizer knows every token", () => {
  const text = Object.keys(JSON.parse(tokenizerJson).model.vocab).join(" ").replaceAll(" ##", "");
  const ids = (tokenizer) => tokenizer.framed(text, text.length).join();
  expect(ids(unpackTokenizer(packTokenizer(tokenizerJson))) === ids(parseTokenizer(tokenizerJson))).toBe(
    true,
  );
});

test("measuring the bundled model gives its built-in calibration", async () => {
  const { documents, queries, multilingual } = await measure(embed, true);
  expect(Math.abs(documents.unrelated - BUNDLED_MODEL.calibration.unrelated)).toBeLessThan(0.02);
  expect(Math.abs(documents.paraphrase - BUNDLED_MODEL.calibration.paraphrase)).toBeLessThan(0.02);
  expect([queries, multilingual]).toEqual([documents, false]);
});

test("a model that crowds its cosines near 1 ends up on the same scale", async () => {
  const crowded = async (texts, options) =>
    (await embed(texts, options)).map((vector) => normalise(Float32Array.of(...vector, 3)));
  const similarity = async (model) => {
    const [a, b] = await model(["Tabs are banned", "We indent with spaces"], {
      role: "document",
      urgent: true,
    });
    return calibrated(dot(a, b), (await measure(model, true)).documents);
  };
  expect(await similarity(crowded)).toBeCloseTo(await similarity(embed), 3);
});

test("a damaged cache of the bundled model, or none that can be written, costs no search", async () => {
  const cache = tempFolder();
  const search = async (folder) => {
    const store = await openStore({
      files: ANIMALS,
      model: true,
      env: { XDG_CACHE_HOME: folder, TMPDIR: cache },
    });
    expect(await nearest(store, "kitten")).toBe("cat");
    await store.close();
  };
  await search(cache);
  const [prepared] = readdirSync(join(cache, "inkwell")).filter((name) => name.startsWith("model-"));
  if (prepared) truncateSync(join(cache, "inkwell", prepared, "weights.bin"), 1000);
  await search(cache);
  writeFiles(cache, { file: "" });
  await search(join(cache, "file"));
});

test.each([
  ["ONNX", onnxModel({ external: "model.onnx_data" }), {}],
  [
    "ONNX in WebAssembly",
    onnxModel({ external: "model.onnx_data" }),
    { env: { INKWELL_ONNX_RUNTIME: "wasm" } },
  ],
  ["ONNX under Deno", onnxModel({ finished: true }), { command: DENO }],
  ["Model2Vec", staticModel(), {}],
  ["Model2Vec under Deno", staticModel(Float16Array.from(tableOf())), { command: DENO }],
])("a folder's model searches by meaning: %s", async (_, files, options) => {
  const folder = modelFolder(files);
  const store = await openWith(folder, options);
  expect([await nearest(store, "kitten"), await nearest(store, "automobile")]).toEqual(["cat", "car"]);
  const { stats } = await store.call("doctor");
  expect([stats.model, stats.model_error, stats.pending_embeddings]).toEqual([folder, undefined, 0]);
});

test("another model, or other files in its folder, never meet the old vectors", async () => {
  const folder = modelFolder(staticModel());
  const first = await openWith(folder);
  expect(await nearest(first, "kitten")).toBe("cat");

  writeFiles(folder, staticModel(tableOf(1, { kitten: "car" })));
  await eventually(async () =>
    expect((await first.call("doctor")).stats.model_error).toMatch(/have changed/),
  );
  await first.close();
  const second = await connect(first.args);
  expect(await nearest(second, "kitten")).toBe("car");
  await second.close();

  expect(await nearest(await connect(["--data-path", first.data]), "puppy")).toBe("dog");
});

test.each([
  [
    "is damaged",
    () => modelFolder({ ...onnxModel(), "onnx/model.onnx": "damaged" }),
    /ONNX Runtime cannot load it/,
  ],
  ["is not there", () => join(tempFolder(), "absent"), /absent is not a folder/],
])("when the model %s, writes and keyword search go on, and doctor says why", async (_, folder, reason) => {
  const { call, note, entries } = await openWith(folder());
  const { id } = await note("Pool size", "The pooler allows forty connections.");
  expect(Object.values(readFiles(entries)).join()).toContain("forty connections");
  expect((await call("search", { query: "pooler" })).results[0].id).toBe(id);
  const { stats } = await call("doctor");
  expect(stats.model_error).toMatch(reason);
  expect(stats.pending_embeddings).toBe(4);
});

test("doctor suggests a multilingual model once most entries are not English", async () => {
  const { call, note } = await openStore({ model: true });
  await note("Deploys", "Run the migrations before the release.");
  expect((await call("doctor")).stats.model_advice).toBeUndefined();
  await note("Sicherung", "Die Datenbank wird jede Nacht auf das Band gesichert.");
  await note("Порты", "База данных слушает порт 5433.");
  expect((await call("doctor")).stats.model_advice).toMatch(/Most entries .*"inkwell model \S+multilingual/);
});

const retrieval = outsideData("retrieval");
test.skipIf(!retrieval).each([
  ["xquad-en", false],
  ["cosqa", false],
  ["conala", false],
  ["xquad-de", true],
  ["xquad-ru", true],
  ["xquad-zh", true],
])("the language of %s is told", async (set, foreign) => {
  const lines = (await Bun.file(join(retrieval, set, "corpus.jsonl")).text()).trim().split("\n");
  expect(mostlyNotEnglish(lines.map((line) => ({ title: "", body: JSON.parse(line).text })))).toBe(foreign);
});
