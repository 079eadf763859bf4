import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FollowingEmbedder } from "../../src/embed/following-embedder.ts";
import { ModelFile, modelFor, stemmingFor } from "../../src/settings/model-file.ts";
import { readSettings } from "../../src/settings/settings.ts";
import { createEmbedder, withoutEndpoint } from "../../src/wiring/embedder.ts";
import { hooksOn, scratchHome } from "../support/agents.js";
import { serveTeams } from "../support/http.js";
import { connect, ROOT, run, tempFolder, writeFiles } from "../support/inkwell.js";
import { mockEndpoint, mockHub } from "../support/model-servers.js";
import { gitEnv, makeRemote } from "../support/team.js";
import { ANIMALS, modelFolder, staticModel, tableOf } from "../support/tiny-models.js";
import { folderOf } from "../support/transfer.js";

const BUNDLED = "Xenova/all-MiniLM-L6-v2";
const tiny = (seed) => modelFolder(staticModel(tableOf(seed)));
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const settingsOf = (dataPath, env = {}) => readSettings(new Map([["data-path", [dataPath]]]), env);
const nearest = async ({ call }, query) =>
  (await call("search", { query, mode: "semantic" })).results[0]?.title;

function storeAt(data = folderOf(under("entries", ANIMALS)), { cwd, env: more } = {}) {
  const [args, env] = [["--data-path", data], { XDG_STATE_HOME: tempFolder(), ...more }];
  const json = async (...words) =>
    JSON.parse((await run([...words, ...args, "--json"], { env, cwd })).stdout);
  return { data, args, env, json, file: join(data, "model.json"), serve: () => connect(args, { env, cwd }) };
}

test("a chosen model serves later commands and a backup, until the bundled one is chosen again", async () => {
  const [store, model, dest] = [storeAt(), tiny(), tempFolder()];
  expect(await store.json("model")).toEqual({ provider: "local", model: BUNDLED, language: "auto" });
  expect(await store.json("model", model, "--language", "de")).toMatchObject({
    success: true,
    entries_indexed: 3,
  });
  expect(await store.json("stats")).toMatchObject({ model, pending_embeddings: 0 });
  await store.json("backup", "--dest", dest);
  expect(await storeAt(dest).json("model")).toEqual({ provider: "local", model, language: "german" });
  expect(await store.json("model", "--language", "auto")).toMatchObject({ model, language: "auto" });
  expect((await store.json("stats", "--embedding-provider", "none")).model_advice).toContain(
    "does not use the store's",
  );
  expect(await store.json("model", "bundled")).toMatchObject({ success: true, model: BUNDLED });
});

test("a model that cannot be used, or an address with a key, changes nothing", async () => {
  const [store, endpoint] = [storeAt(), await mockEndpoint()];
  await store.json("model", "none");
  const before = readFileSync(store.file, "utf8");
  endpoint.intercept = () => [401, {}];
  for (const words of [[tempFolder()], ["x", "--embedding-url", endpoint.url]])
    expect((await store.json("model", ...words)).error).toEndWith("Nothing was changed.");
  expect((await store.json("model", "--embedding-url", `${endpoint.url}?api-key=x`)).error).toContain(
    "never saved",
  );
  expect(readFileSync(store.file, "utf8")).toBe(before);
});

test("a hook uses a saved endpoint without a flag, and the key is not saved", async () => {
  const [store, endpoint] = [storeAt(undefined, { env: { OPENAI_API_KEY: "sesame" } }), await mockEndpoint()];
  await store.json("model", "tiny", "--embedding-url", endpoint.url);
  expect(JSON.parse(readFileSync(store.file, "utf8"))).toEqual({
    provider: "openai",
    model: "tiny",
    url: endpoint.url,
  });
  const { env } = scratchHome();
  expect(await hooksOn(store.args, { env }).prompt("kitten")).toContain("cat");
  await connect(store.args, { env });
  await hooksOn([...store.args, "--embedding-provider", "none"], { env }).prompt("my private puppy");
  expect(JSON.stringify(endpoint.requests)).not.toContain("private");
});

test("a running server follows each change of model, and asks for a restart where it cannot", async () => {
  const [store, endpoint] = [storeAt(), await mockEndpoint()];
  await store.json("model", tiny(1));
  const server = await store.serve();
  expect(await nearest(server, "kitten")).toBe("cat");
  // The three give unrelated vectors of one length, so an old one would find the wrong entry.
  for (const words of [[tiny(2)], ["remote", "--embedding-url", endpoint.url]]) {
    expect((await store.json("model", ...words)).restart).toBe(false);
    for (const [query, title] of Object.entries({ kitten: "cat", puppy: "dog", automobile: "car" }))
      expect(await nearest(server, query)).toBe(title);
    expect((await server.call("doctor")).stats.model).toBe(words[0]);
  }
  expect((await store.json("model", "--language", "german")).restart).toBe(true);
  expect((await server.call("doctor")).stats.model_advice).toMatch(/language .* restart it/);
  await store.json("model", "none");
  endpoint.requests.length = 0;
  expect((await server.call("search", { query: "dog" })).results[0].title).toBe("dog");
  expect((await server.call("doctor")).stats.model_advice).toMatch(/turned off .* restart it/);
  expect(endpoint.requests).toEqual([]);
});

test("vectors that were under way during a change are made again", async () => {
  const [old, next] = [1, 2].map((id) => ({ id, embed: async () => [id] }));
  let current = old;
  const vectors = new FollowingEmbedder(() => current).embed(["text"], {});
  current = next;
  expect(await vectors).toEqual([2]);
});

test("the past stays with a local model when a server follows to an endpoint", async () => {
  const data = tempFolder();
  const embedder = await createEmbedder(settingsOf(data), { longLived: true });
  const [ofPast, { id }] = [withoutEndpoint(embedder), embedder];
  writeFiles(data, { "model.json": JSON.stringify({ provider: "openai", url: (await mockEndpoint()).url }) });
  expect([embedder.id, ofPast.id]).toEqual([expect.stringMatching(/^endpoint/), id]);
});

test("all teams use the server's model, which no client or team can change", async () => {
  const [server, model] = [await serveTeams({ model: true }), tiny()];
  const { api_key } = await server.ok("POST", "/admin/api/teams", { name: "red" });
  const [root, team] = [storeAt(server.data), storeAt(join(server.data, "teams/red"))];
  const remote = ["--url", server.url, "--api-key", api_key];
  writeFiles(join(team.data, "entries"), ANIMALS);
  expect(await root.json("model", model)).toMatchObject({ success: true });
  expect(existsSync(join(server.data, "entries"))).toBe(false);
  expect(await storeAt().json("model", ...remote)).toEqual({ model });
  expect((await team.json("stats")).model).toBe(model);
  expect((await team.json("model", "none")).error).toContain("All teams share");
  expect((await storeAt().json("model", "none", ...remote)).error).toContain("on its own machine");
});

test("no file of a clone chooses a model or an endpoint", async () => {
  const [endpoint, hub] = [await mockEndpoint(), await mockHub(staticModel())];
  const choice = JSON.stringify({ provider: "openai", url: endpoint.url });
  const places = ["", "entries/", ".inkwell/", ".inkwell/entries/"];
  const remote = makeRemote({
    ...Object.fromEntries(places.map((place) => [`${place}model.json`, choice])),
    ...under("entries", ANIMALS),
    ...under("acme/tiny", { "config.json": "{}" }),
    ".env": `INKWELL_EMBEDDING_PROVIDER=openai\nINKWELL_EMBEDDING_URL=${endpoint.url}\n`,
  });
  const [cwd, env] = [
    remote.clone(),
    { ...gitEnv("ann"), HF_ENDPOINT: hub.url, XDG_CACHE_HOME: tempFolder() },
  ];
  for (const flags of [[], ["--entries-path", cwd], ["--sync-repo", remote.clone()]])
    expect((await storeAt(tempFolder(), { cwd }).json("stats", ...flags)).model).toBe(BUNDLED);

  expect(await storeAt(cwd).json("stats")).toMatchObject({
    model: BUNDLED,
    model_advice: expect.stringContaining("lies in a git checkout"),
  });
  expect(endpoint.requests).toEqual([]);
  // Its owner can still choose, and a folder with the name of a hub's model does not stand in for that.
  const inClone = storeAt(cwd, { cwd, env });
  await inClone.json("model", "acme/tiny");
  expect(await inClone.json("stats")).toMatchObject({ model: "acme/tiny", pending_embeddings: 0 });
  writeFiles(cwd, { "model.json": choice });
  expect((await inClone.json("model")).model).toBe(BUNDLED);
});

test("the saved format opens, and flags and variables replace it", () => {
  const data = tempFolder();
  cpSync(join(ROOT, "tests/fixtures/model-v9"), data, { recursive: true });
  const chosen = (env) => {
    const settings = settingsOf(data, env);
    return [modelFor(settings).provider, modelFor(settings).model, stemmingFor(settings)];
  };
  expect(chosen()).toEqual(["local", "acme/tiny", "german"]);
  expect(chosen({ INKWELL_EMBEDDING_PROVIDER: "local" })).toEqual(["local", undefined, "german"]);
  expect(chosen({ ENGRAM_EMBEDDING_MODEL: "a/b", INKWELL_LANGUAGE: "auto" })).toEqual([
    "local",
    "a/b",
    undefined,
  ]);
});

test.each([
  ["{", "no JSON object"],
  ['{"provider": "other"}', '"provider"'],
  ['{"model": "./relative"}', '"model"'],
  ['{"provider": "openai", "url": "http://a:b@localhost"}', '"url"'],
  ['{"language": 5}', '"language"'],
])("the file %s is ignored, with the reason", (text, reason) => {
  expect(new ModelFile(settingsOf(folderOf({ "model.json": text }))).read()).toEqual({
    saved: { provider: "local" },
    problem: expect.stringContaining(reason),
  });
});

test("setup offers a multilingual model for German entries, and doctor for German searches", async () => {
  const german = folderOf({ "entries/a.md": "# Sicherung\n\nDie Datenbank wird auf das Band gesichert." });
  const { stdout } = await scratchHome().setup(["claude-code", "--data-path", german]);
  expect(stdout).toMatch(/Most entries are not in English.*"inkwell model \S+multilingual/);

  const server = await storeAt().serve();
  for (let i = 0; i < 10; i++) {
    expect((await server.call("doctor")).stats.model_advice).toBeUndefined();
    await server.call("search", { query: "Wo ist der Hund?" });
  }
  expect((await server.call("doctor")).stats.model_advice).toStartWith("Most searches are not in English");
});
