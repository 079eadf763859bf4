// The least that a server on this SDK can do: no key, no checks, and a tool that returns at once.
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { listen } from "../../src/runtime/listen.ts";

const handler = createMcpHandler(() => {
  const server = new Server({ name: "empty", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/call", () => ({ content: [{ type: "text", text: "{}" }] }));
  return server;
});
const { port } = listen("127.0.0.1", 0, (request) => handler.fetch(request));
console.error(JSON.stringify({ url: `http://127.0.0.1:${port}` }));
