import { expect, test } from "bun:test";
import { join } from "node:path";
import { openServer, serve } from "../support/http.js";
import { eventually, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";

test("a route gives the JSON that the subcommand does", async () => {
  const server = await serve();
  const { id } = await server.note("Pool size", "The pool holds 20 connections.", { tags: "db,pool" });
  for (const [name, args, words] of [
    ["recall", { entry_id: id }, [id]],
    ["list", {}, []],
    ["tags", {}, []],
    ["history", { entry_id: id }, [id]],
  ]) {
    const { stdout } = await run([name, ...words, "--json", ...server.args]);
    expect(await server.call(name, args)).toEqual(JSON.parse(stdout));
  }
});

test("the Python server's routes create, read, search, update and delete", async () => {
  const { ok, request } = await openServer();
  const fields = { title: "Pool size", content: "Twenty connections.", tags: ["db"], entry_type: "note" };
  const { id } = await ok("POST", "/api/entries", { ...fields, resource: null, supersede: false });
  await ok("POST", "/api/entries", { ...fields, title: "Lunch", content: "At noon.", tags: ["office"] });

  expect(await ok("GET", `/api/entries/${id}`)).toMatchObject({ id, content: fields.content });
  expect((await ok("GET", "/api/search?q=connections&_=1")).results.map((hit) => hit.id)).toEqual([id]);
  expect((await ok("GET", "/api/entries?tags=db")).count).toBe(1);
  expect((await ok("GET", "/api/entries?tags=db&tags=office")).count).toBe(0);
  expect((await ok("GET", "/api/tags")).count).toBe(2);

  const next = await ok("PATCH", `/api/entries/${id}`, { ...fields, content: "Thirty.", supersede: true });
  expect(next).toMatchObject({ action: "superseded", previous_id: id });
  expect((await ok("GET", "/api/entries?include_superseded=true")).count).toBe(3);
  expect(await ok("DELETE", `/api/entries/${next.id}`)).toMatchObject({ success: true, id: next.id });

  const { status, json } = await request("GET", `/api/entries/${next.id}`);
  expect([status, json.code, json.detail]).toEqual([404, "not_found", json.error]);
});

test("an entry is read whole and undigested, and a list has no ceiling", async () => {
  const hub = "8b1d0c7e-2f4a-4e69-b3d5-0a9c6e7f1b24";
  const long = "A long line of words.\n".repeat(9000).trim();
  const files = Object.fromEntries(
    Array.from({ length: 520 }, (_, i) => [`n${i}.md`, `Note ${i} on [it](kb://${hub}).`]),
  );
  files["hub.md"] = `---\nid: ${hub}\ntitle: Billing\ntype: hub\n---\n\n${long}\n`;
  const { ok } = await openServer({ files });
  const entry = await ok("GET", `/api/entries/${hub}`);
  expect(entry.content).toBe(long);
  expect(entry.relations.in).toHaveLength(520);
  expect((await ok("GET", "/api/entries")).count).toBe(500);
  expect((await ok("GET", "/api/entries?limit=1000")).count).toBe(521);
});

test("each failure has its status and code, and writes nothing", async () => {
  const { request, entries } = await openServer();
  const json = { "content-type": "application/json" };
  const note = { title: "T", content: "C", entry_type: "note" };
  const cases = [
    [400, "invalid", "POST", "/api/search", { qeury: "x" }],
    [400, "invalid", "GET", "/api/search"],
    [400, "invalid", "POST", "/api/search", "{", json],
    [400, "invalid", "POST", "/api/search", "[]", json],
    [400, "invalid", "POST", "/api/search", `{"query":${"[".repeat(50_000)}${"]".repeat(50_000)}}`, json],
    [400, "invalid", "POST", "/api/remember", JSON.stringify(note), { "content-type": "text/plain" }],
    [404, "not_found", "POST", "/api/recall", { entry_id: "nothing" }],
    [404, "not_found", "GET", "/api/entries/..%2F..%2Fstate"],
    [404, "not_found", "POST", "/api/nothing", {}],
    [404, "not_found", "GET", "/admin/api/teams"],
    [405, "invalid", "GET", "/api/remember"],
    [413, "too_large", "POST", "/api/remember", { ...note, content: "x".repeat(5 << 20) }],
    [413, "too_large", "POST", "/mcp", { padding: "x".repeat(5 << 20) }],
    [422, "secret", "POST", "/api/remember", { ...note, content: `ghp_${"a1B2c3D4e".repeat(4)}` }],
  ];
  for (const [status, code, ...sent] of cases) {
    const got = await request(...sent);
    expect([sent[1], got.status, got.json.code, got.json.detail]).toEqual([
      sent[1],
      status,
      code,
      got.json.error,
    ]);
  }
  expect(readFiles(entries)).toEqual({});
});

test("a body without a declared length is held to the limit too", async () => {
  const { url, key } = await openServer();
  const post = (text) =>
    fetch(`${url}/api/search`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${key}` },
      body: ReadableStream.from([text.slice(0, 5), text.slice(5)].map((part) => Buffer.from(part))),
    });
  expect((await post('{"query":"pool"}')).status).toBe(200);
  expect((await (await post(`{"query":"pool"${" ".repeat(5 << 20)}}`)).json()).error).toContain("4 MiB");
});

test("the project and the source come from headers, never from the server's own folder", async () => {
  const cwd = tempFolder();
  writeFiles(cwd, { ".git/HEAD": "ref: refs/heads/main\n", "pool.ts": "x" });
  const server = await serve({ cwd });
  const decision = { title: "Use a pool", content: "Yes.", entry_type: "decision", resource: "pool.ts" };
  expect((await server.request("POST", "/api/remember", decision)).status).toBe(400);

  const client = server.as(server.key, {
    "inkwell-project": encodeURIComponent("Счета"),
    "inkwell-client": "ci",
  });
  const entry = await client.call("recall", { entry_id: (await client.call("remember", decision)).id });
  expect(entry.source).toBe("ci");
  expect((await client.call("recall", { entry_id: entry.part_of[0] })).title).toBe("Счета");
  expect(readFiles(server.entries)[entry.path]).not.toContain("checked");
});

test("events tell of changes by this server, another process and an editor", async () => {
  const server = await openServer({ files: { "old.md": "Here before." } });
  const stream = await server.follow("/api/events");
  const seen = () =>
    stream.events("change").map((data) => `${JSON.parse(data).action} ${JSON.parse(data).title}`);
  await eventually(() => expect(stream.events("ready")).toHaveLength(1));

  const { id } = await server.note("Mine", "One.");
  await server.call("edit", { entry_id: id, action: "append", content: "Two." });
  await server.call("rebuild");
  await run(["forget", id, ...server.args]);
  await eventually(() => expect(seen()).toContain("deleted Mine"));
  writeFiles(join(server.entries), { "typed.md": "# Typed\n" });
  await eventually(() => expect(seen().at(-1)).toMatch(/Typed/));
  expect(seen().slice(0, 3)).toEqual(["created Mine", "updated Mine", "deleted Mine"]);
});

test("OpenAPI has each tool's own schema, and every path in it answers", async () => {
  const server = await openServer();
  const { paths } = await server.ok("GET", "/api/openapi.json");
  for (const { name, inputSchema } of (await (await server.mcp()).client.listTools()).tools)
    expect(paths[`/api/${name}`].post.requestBody.content["application/json"].schema).toMatchObject(
      inputSchema,
    );
  for (const [path, methods] of Object.entries(paths).filter(([path]) => path !== "/api/events")) {
    for (const method of Object.keys(methods)) {
      const { status, text } = await server.request(method.toUpperCase(), path.replace(/\{\w+\}/, "x"));
      expect([path, status < 500 && status !== 405, text.includes("no such route")]).toEqual([
        path,
        true,
        false,
      ]);
    }
  }
});

test("OpenAPI describes each operation's result", async () => {
  const { paths } = await (await openServer()).ok("GET", "/api/openapi.json");
  const resultOf = (name) => paths[`/api/${name}`].post.responses[200].content["application/json"].schema;
  expect(resultOf("search").properties.results.items.required).toEqual(
    expect.arrayContaining(["id", "title"]),
  );
  for (const name of [
    "recall",
    "remember",
    "edit",
    "list",
    "tags",
    "forget",
    "review",
    "history",
    "brief",
    "doctor",
  ])
    for (const schema of resultOf(name).anyOf ?? [resultOf(name)])
      expect(schema.required.length).toBeGreaterThan(0);
});

test("metrics count calls by outcome", async () => {
  const server = await openServer();
  await server.call("tags");
  await (await server.mcp()).call("tags");
  await server.request("POST", "/api/recall", { entry_id: "nothing" });
  const { text, headers } = await server.request("GET", "/metrics");
  expect(headers.get("content-type")).toStartWith("text/plain; version=0.0.4");
  expect(text).toContain('inkwell_operation_seconds_count{operation="tags",outcome="ok"} 2\n');
  expect(text).toContain('inkwell_http_request_seconds_count{route="/api/recall",status="404"} 1\n');
  for (const line of text.trimEnd().split("\n"))
    expect(line).toMatch(/^(# (HELP|TYPE) \w+ .+|\w+(\{(\w+="[^"]*",?)+\})? [\d.e+-]+)$/);
});
