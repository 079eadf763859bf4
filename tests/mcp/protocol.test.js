import { describe, expect, test } from "bun:test";
import { serve } from "../support/http.js";
import {
  BINARY,
  connect,
  DENO,
  eventually,
  NO_MODEL,
  openStore,
  run,
  tempFolder,
} from "../support/inkwell.js";

const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
const notification = (method, params) => ({ jsonrpc: "2.0", method, params });
const tool = (id, name, args) => request(id, "tools/call", { name, arguments: args });
const INITIALIZE = request("start", "initialize", {
  protocolVersion: "2025-03-26",
  capabilities: {},
  clientInfo: { name: "pipe", version: "1" },
});
const BATCH = [
  notification("notifications/initialized"),
  tool(1, "remember", { title: "Port", content: "It is 5433.", entry_type: "note" }),
  request("1", "ping"),
  tool(3, "nothing"),
];
const ANSWERS = ['"1" ok', "1 ok", "3 -32602"];

const outcomeOf = (reply) =>
  Array.isArray(reply)
    ? reply.map(outcomeOf).sort()
    : `${JSON.stringify(reply.id)} ${reply.error?.code ?? (reply.result.isError ? "failed" : "ok")}`;

/** The outcome on each line that the server writes, but for its answer to the handshake. */
async function pipe(lines, command) {
  const input = [INITIALIZE, ...lines].map((line) =>
    typeof line === "string" ? line : JSON.stringify(line),
  );
  const { stdout } = await run(["--data-path", tempFolder(), ...NO_MODEL], {
    input: input.join("\n"),
    command,
  });
  const outcomes = stdout
    .trimEnd()
    .split("\n")
    .map((line) => outcomeOf(JSON.parse(line)));
  return outcomes.filter((outcome) => outcome !== '"start" ok');
}

describe("a batch", () => {
  test.each([
    ["the binary", [BINARY]],
    ["Deno", DENO],
  ])("gets one array from %s over stdio", async (_, command) => {
    expect(await pipe([BATCH], command)).toEqual([ANSWERS]);
  });

  test("is answered whole, however long, before the server exits", async () => {
    const [replies] = await pipe([Array.from({ length: 200 }, (_, id) => request(id, "tools/list"))]);
    expect(replies).toHaveLength(200);
  });

  test("waits for no notification and no cancelled request, and names each bad member", async () => {
    const modern = { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } };
    const outcomes = await pipe([
      [notification("notifications/initialized")],
      [7, { id: 1 }, request(2, "subscriptions/listen", modern), request(3, "nothing")],
      [tool(4, "rebuild"), tool(5, "list"), notification("notifications/cancelled", { requestId: 4 })],
      [request(6, "ping"), request(6, "ping")],
    ]);
    expect(outcomes.sort()).toEqual([
      ["1 -32600", "2 -32600", "3 -32601", "null -32600"],
      ["5 ok"],
      ["6 ok", "6 ok"],
    ]);
  });

  test("is answered over streamable HTTP and SSE, and refused when it is empty", async () => {
    const server = await serve();
    const accept = { accept: "application/json, text/event-stream" };
    const { text } = await server.request("POST", "/mcp", BATCH, accept);
    expect(outcomeOf([...text.matchAll(/^data: (.+)/gm)].map(([, data]) => JSON.parse(data)))).toEqual(
      ANSWERS,
    );

    const stream = await server.follow("/sse");
    const endpoint = await eventually(() => stream.events("endpoint")[0].toString());
    for (const body of [INITIALIZE, BATCH]) await server.request("POST", endpoint, body);
    await eventually(() =>
      expect(
        outcomeOf(
          stream
            .events("message")
            .slice(1)
            .map((data) => JSON.parse(data)),
        ),
      ).toEqual(ANSWERS),
    );
    for (const path of ["/mcp", endpoint])
      expect((await server.request("POST", path, [], accept)).status).toBe(400);
  });
});

test("over stdio, a line that is no request gets an error, and a blank line or a reply gets nothing", async () => {
  const reply = { jsonrpc: "2.0", id: null, error: { code: -32700, message: "Parse error" } };
  const lines = [
    "{oops",
    "[]",
    "null",
    "",
    "\r",
    { id: 1, method: "ping" },
    reply,
    request(2, "tools/list", { cursor: 5 }),
    request(3, "tools/call", {}),
  ];
  expect((await pipe(lines)).sort()).toEqual([
    "1 -32600",
    "2 -32602",
    "3 -32602",
    "null -32600",
    "null -32600",
    "null -32700",
  ]);
});

const files = Object.fromEntries(Array.from({ length: 150 }, (_, i) => [`${i}.md`, `Fact ${i}.`]));

describe.each([
  ["stdio", () => openStore({ files, command: [BINARY] })],
  ["stdio, protocol 2026-07-28", () => openStore({ files, modern: true })],
  ["streamable HTTP", async () => (await serve({ files })).mcp()],
  ["streamable HTTP, protocol 2026-07-28", async () => (await serve({ files })).mcp({ modern: true })],
  ["SSE", async () => (await serve({ files })).mcp({ sse: true })],
  ["--url", async () => connect(["--url", (await serve({ files })).url])],
])("over %s", (name, open) => {
  test("an unknown tool and a bad cursor are protocol errors, and rebuild sends progress", async () => {
    const { client, refusal } = await open();
    const errorOf = (work) =>
      work.then(
        () => "none",
        ({ code, message }) => `${code} ${message}`,
      );
    for (const unknown of ["serch", "sync", "constructor", ""])
      expect(await errorOf(client.callTool({ name: unknown }))).toMatch(
        /^-32602 .*no tool.*use one of search, /,
      );
    expect((await refusal("recall", { entry_id: "nothing" })).code).toBe("not_found");

    for (const list of ["listTools", "listPrompts", "listResourceTemplates"])
      expect(await errorOf(client[list]({ cursor: "100" }))).toMatch(/^-32602 .*no cursor/);
    for (const cursor of ["junk", "-100", "1e2", "7", "500"])
      expect(await errorOf(client.listResources({ cursor }))).toMatch(/^-32602 .*no cursor/);
    expect((await client.listResources({ cursor: "100" })).resources).toHaveLength(50);

    const { steps, result } = await rebuildWithProgress(client, name.includes("2026"));
    expect(result).toEqual({ success: true, entries_indexed: 150 });
    expect(steps.at(-1)).toEqual({ progress: 150, total: 150, message: "Reading" });
  });
});

test("progress keeps rising from reading to embedding, also through --url", async () => {
  const { url } = await serve({ files, model: true });
  const { steps } = await rebuildWithProgress((await connect(["--url", url])).client);
  expect(steps[0].progress).toBe(0);
  for (const { message, progress, total } of steps) {
    expect(message).toBe(progress > 150 ? "Embedding" : "Reading");
    expect(progress).toBeLessThanOrEqual(total);
  }
});

/** Reads the notifications off the transport: the clients drop one that arrives together with the result. */
async function rebuildWithProgress(client, isModern) {
  const steps = [];
  const { onmessage } = client.transport;
  client.transport.onmessage = (message, extra) => {
    if (message.method === "notifications/progress") {
      const { progress, total, message: task } = message.params;
      steps.push({ progress, total, message: task });
    }
    onmessage(message, extra);
  };
  const options = [...(isModern ? [] : [undefined]), { onprogress() {} }];
  const { content } = await client.callTool({ name: "rebuild" }, ...options);
  const counts = steps.map(({ progress }) => progress);
  expect(counts).toEqual([...new Set(counts)].sort((a, b) => a - b));
  const sent = steps.length;
  await client.callTool({ name: "rebuild" });
  expect(steps).toHaveLength(sent);
  return { steps, result: JSON.parse(content[0].text) };
}
