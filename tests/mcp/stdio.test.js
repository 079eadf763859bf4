import { describe, expect, test } from "bun:test";
import { copyFileSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  BINARY,
  connect,
  DENO,
  NO_MODEL,
  openStore,
  outsideData,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";

const GARAGE = "Change the automobile's oil every spring, and rotate its tyres.";

describe.each([
  ["the binary, protocol 2025", {}],
  ["the binary, protocol 2026-07-28", { modern: true }],
  ["the binary on WebAssembly", { env: { INKWELL_ONNX_RUNTIME: "wasm" } }],
  ["Deno, protocol 2025", { command: DENO }],
  ["Deno, protocol 2026-07-28", { command: DENO, modern: true }],
])("%s", (_, options) => {
  test("remembers, finds by meaning and by keyword, recalls and forgets", async () => {
    const { call, note, client } = await openStore({ model: true, ...options });
    const { id } = await note("Garage", GARAGE);
    await note("Staging Postgres listens on 5433", "5432 belongs to the pooler.");

    expect((await call("search", { query: "car maintenance" })).results[0]).toMatchObject({
      id,
      snippet: GARAGE,
      complete: true,
    });
    expect((await call("search", { query: "car maintenance", mode: "keyword" })).count).toBe(0);
    expect((await call("search", { query: "pooler" })).results[0].title).toBe(
      "Staging Postgres listens on 5433",
    );
    expect(await call("recall", { entry_id: id })).toMatchObject({ content: GARAGE, source: "test-client" });
    expect((await client.readResource({ uri: `kb://${id}` })).contents[0].text).toBe(`# Garage\n\n${GARAGE}`);
    expect(await call("forget", { entry_id: id })).toEqual({ success: true, id });
    expect((await call("list")).total).toBe(1);
  });
});

test("the binary alone in an empty folder finds by meaning", async () => {
  const folder = tempFolder();
  copyFileSync(BINARY, join(folder, "inkwell"));
  writeFiles(folder, {
    ".inkwell/knowledge/entries/garage.md": GARAGE,
    ".inkwell/knowledge/entries/tea.md": "Steep for three minutes.",
  });
  const options = {
    command: [join(folder, "inkwell")],
    cwd: folder,
    env: { HOME: folder, XDG_CACHE_HOME: "", PATH: "" },
  };
  const { results } = JSON.parse((await run(["search", "car maintenance", "--json"], options)).stdout);
  expect(results[0].title).toBe("garage");
});

const til = outsideData("vaults/til-jbranchaud");

test.skipIf(!til)(
  "a real vault answers on the first start, while vectors are being made, and stays unchanged",
  async () => {
    const data = tempFolder();
    cpSync(til, join(data, "entries"), { recursive: true });
    const { call, close } = await connect(["--data-path", data]);
    const found = await call("search", { query: "delete all untracked files git" });
    expect(found.results[0].title).toBe("Delete All Untracked Files");
    expect(found.pending_embeddings).toBeGreaterThan(0);
    await close();
    expect(readFiles(join(data, "entries"), "latin1")).toEqual(readFiles(til, "latin1"));
  },
);

test("stdout carries only protocol, and every call read before stdin ends is answered", async () => {
  const data = tempFolder();
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const remember = (id) =>
    request(id, "tools/call", {
      name: "remember",
      arguments: { title: `Fact ${id}`, content: `Number ${id}`, entry_type: "note" },
    });
  const input = [
    request(0, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "pipe", version: "1" },
    }),
    JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" }),
    "not json",
    remember(1),
    remember(2),
  ];
  const { stdout, status } = await run(["--data-path", data], { input: `${input.join("\n")}\n` });
  const replies = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(status).toBe(0);
  expect(
    replies
      .filter((reply) => reply.result)
      .map(({ id }) => id)
      .sort(),
  ).toEqual([0, 1, 2]);
  expect(readdirSync(join(data, "entries"))).toHaveLength(2);
});

test("the tools and instructions fit what every client accepts", async () => {
  const { client } = await connect(["--data-path", tempFolder(), ...NO_MODEL]);
  const { tools } = await client.listTools();
  expect(
    tools
      .map(({ name }) => name)
      .sort()
      .join(" "),
  ).toBe("brief doctor edit forget history learn list rebuild recall remember review search tags");
  expect(JSON.stringify({ tools }).length + client.getInstructions().length).toBeLessThan(11_100);
  for (const { inputSchema, annotations, description } of tools) {
    expect(JSON.stringify(inputSchema)).not.toMatch(/"(\$schema|\$ref|anyOf|const|format)"|"null"/);
    expect(JSON.stringify(inputSchema).length).toBeLessThan(4000);
    expect(description.length).toBeLessThan(2000);
    expect(Object.keys(annotations)).toHaveLength(4);
  }
  expect(tools.find(({ name }) => name === "remember").description).toContain(
    "diagnostic: Symptom, Root cause, Fix",
  );
  expect(client.getInstructions().length).toBeLessThan(2000);
  expect(client.getInstructions().indexOf("\n\n")).toBeLessThan(512);
});

test("arguments are read leniently, and a bad one names the cause and writes nothing", async () => {
  const { call, refusal, entries } = await openStore({ command: [BINARY] });
  const draft = { title: "Ports", content: "5433", entry_type: "note" };
  for (const [change, words] of [
    [{ titel: "x" }, /no argument "titel" \(use title\); it takes title, content/],
    [{ entry_type: "memo" }, /entry_type cannot be "memo"; pass one of hub, decision/],
    [{ force: "perhaps" }, /force cannot be "perhaps"; pass true or false/],
    [{ tags: { a: 1 } }, /tags cannot be/],
    [{ valid_at: "2024-02-30" }, /valid_at is not a real date/],
    [{ content: null }, /needs content/],
    [{ entry_type: "decision" }, /pass project/],
  ]) {
    expect(await refusal("remember", { ...draft, ...change })).toEqual({
      code: "invalid",
      error: expect.stringMatching(words),
    });
  }
  expect((await refusal("recall", { entry_id: "../../etc/passwd" })).code).toBe("not_found");
  expect(readFiles(entries)).toEqual({});

  await call("remember", { ...draft, tags: '["B", "#a"]', force: "true", resource: null });
  await call("remember", { ...draft, title: "Hosts", content: 42, tags: "a, c" });
  expect((await call("list", { limit: "1", tags: "a" })).entries).toMatchObject([
    { title: "Hosts", tags: ["a", "c"] },
  ]);
  expect((await call("list", { limit: -3 })).count).toBe(1);
  expect((await call("tags")).tags).toEqual([
    { tag: "a", count: 2 },
    { tag: "b", count: 1 },
    { tag: "c", count: 1 },
  ]);
});

test.each(["2025-11-25", "2025-06-18", "2024-11-05", "1999-01-01"])(
  "a client that asks for protocol %s gets one answer",
  async (protocolVersion) => {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: "pipe", version: "1" } };
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
    const { stdout } = await run(["--data-path", tempFolder()], { input });
    expect(JSON.parse(stdout)).toMatchObject({ id: 1, result: { serverInfo: { name: "inkwell" } } });
  },
);
