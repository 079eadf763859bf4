import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { connect, DENO, eventually, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";
import { mockHub } from "../support/model-servers.js";
import { ANIMALS, onnxModel, staticModel, tableOf } from "../support/tiny-models.js";

/** A store on `acme/tiny`, with a cache of its own. */
function storeOn(hub, { cache = tempFolder(), model = "acme/tiny", token = "", command } = {}) {
  const data = tempFolder();
  writeFiles(join(data, "entries"), ANIMALS);
  const args = ["--data-path", data, "--embedding-model", model];
  const env = { HF_ENDPOINT: hub.url, HF_TOKEN: token, XDG_CACHE_HOME: cache };
  const once = async (...words) =>
    JSON.parse((await run([...words, ...args, "--json"], { env, command })).stdout);
  return {
    cache,
    once,
    serve: () => connect(args, { env }),
    nearest: async (query) => (await once("search", query, "--mode", "semantic")).results[0]?.title,
    problem: async () => (await once("doctor")).stats.model_error,
  };
}

const firstBytes = (response, bytes) => response.write(bytes.subarray(0, 500));
const everything = (response, bytes) => response.end(bytes);
const holdsFirstBytes = ({ cache }) =>
  eventually(() => {
    const parts = Object.entries(readFiles(join(cache, "inkwell/models"), "latin1"));
    expect(parts.find(([path]) => path.endsWith(".part"))?.[1]).toHaveLength(500);
  });

test("a command downloads only what the model needs, once, and the token stays with the hub", async () => {
  const files = { ...onnxModel({ external: "model.onnx_data" }), "model.safetensors": Buffer.from("unused") };
  const hub = await mockHub(files, { token: "sesame" });
  const store = storeOn(hub, { token: "sesame" });
  expect(await store.nearest("kitten")).toBe("cat");
  expect(hub.downloads.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
  const asked = hub.requests.length;
  expect(await storeOn(hub, { cache: store.cache }).nearest("puppy")).toBe("dog");
  expect(hub.requests).toHaveLength(asked);
});

test("a server answers while it downloads, says so, and then searches by meaning", async () => {
  const hub = await mockHub(staticModel());
  const held = Promise.withResolvers();
  hub.send = (response, bytes) => {
    firstBytes(response, bytes);
    held.promise.then(() => response.end(bytes.subarray(500)));
  };
  const store = storeOn(hub);
  const [one, other] = [await store.serve(), await store.serve()];
  const { id } = await one.note("Pool size", "The pooler allows forty connections.");
  await holdsFirstBytes(store);
  expect((await other.call("search", { query: "pooler" })).results[0].id).toBe(id);
  expect((await one.call("doctor")).stats.model_error).toMatch(/acme\/tiny is being downloaded/);
  held.resolve();
  for (const { call } of [one, other]) {
    await eventually(async () =>
      expect((await call("search", { query: "kitten" })).results[0]?.title).toBe("cat"),
    );
    expect((await call("doctor")).stats.model_error).toBeUndefined();
  }
  expect(hub.downloads).toHaveLength(1);
});

test.each([true, false])("a download outlives its process (ranges: %p)", async (ranges) => {
  const hub = Object.assign(await mockHub(staticModel()), { ranges, send: firstBytes });
  const store = storeOn(hub);
  const server = await store.serve();
  await server.call("doctor");
  await holdsFirstBytes(store);
  process.kill(server.pid, "SIGKILL");
  hub.send = everything;
  expect(await store.nearest("kitten")).toBe("cat");
  expect(hub.downloads.map(({ range }) => range)).toEqual([undefined, "bytes=500-"]);
});

test.each([
  ["the binary", undefined],
  ["Deno", DENO],
])("a connection that keeps dropping still gets there, under %s", async (_, command) => {
  const hub = await mockHub(staticModel());
  hub.send = (response, bytes) => {
    if (bytes.length <= 500) return everything(response, bytes);
    firstBytes(response, bytes);
    setTimeout(() => response.destroy(), 150);
  };
  expect(await storeOn(hub, { command }).nearest("kitten")).toBe("cat");
  expect(hub.downloads.at(-1).range).toMatch(/^bytes=1\d+-$/);
});

test("damaged bytes are never used, and the next try starts afresh", async () => {
  const hub = await mockHub(staticModel());
  hub.send = (response, bytes) => response.end(Buffer.from(bytes).fill(1, 900, 910));
  const store = storeOn(hub);
  expect(await store.problem()).toMatch(/model.safetensors arrived damaged/);
  hub.send = everything;
  expect(await store.nearest("kitten")).toBe("cat");
});

test("a store keeps to its commit when the hub's model changes, until a revision is named", async () => {
  const hub = await mockHub(staticModel());
  const store = storeOn(hub);
  await store.once("rebuild");
  hub.publish(staticModel(tableOf(1, { kitten: "car" })));
  rmSync(store.cache, { recursive: true });
  expect(await store.nearest("kitten")).toBe("cat");
  expect(await storeOn(hub, { model: `acme/tiny@${hub.head}` }).nearest("kitten")).toBe("car");
});

test("doctor names a wrong name, a missing token and a model without ONNX", async () => {
  expect(await storeOn(await mockHub({}), { model: "acme/other" }).problem()).toMatch(
    /has no model acme\/other/,
  );
  expect(await storeOn(await mockHub({}, { token: "sesame" })).problem()).toMatch(/401.*HF_TOKEN/);
  expect(await storeOn(await mockHub({ "config.json": "{}" })).problem()).toMatch(/no ONNX file/);
});

test("fetch-model fails where the model does, and else leaves nothing to download", async () => {
  const hub = await mockHub(staticModel());
  expect(await storeOn(hub, { model: "acme/other" }).once("fetch-model")).toMatchObject({ code: "io" });
  const store = storeOn(hub);
  expect(await store.once("fetch-model")).toEqual({ success: true, model: "acme/tiny" });
  hub.requests.length = 0;
  expect([await store.nearest("kitten"), hub.requests]).toEqual(["cat", []]);
});
