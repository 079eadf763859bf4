import { type AuthInfo, createMcpHandler } from "@modelcontextprotocol/server";
import { parseJson } from "../../base/json.ts";
import { createMcpServer } from "../../mcp/server.ts";
import type { Env } from "../env.ts";
import type { Route } from "../route.ts";
import type { ServerState } from "../server-state.ts";
import type { EventStream } from "../streams.ts";

/** Stateless: each request gets an MCP server of its own, bound to that request's key. */
export function streamableRoute(state: ServerState): Route {
  const handler = createMcpHandler(
    ({ authInfo }) => {
      const { service, caller } = (authInfo as AuthInfo).extra as Env["Variables"];
      return createMcpServer(service, caller);
    },
    { keepAliveMs: 5000 },
  );
  return {
    method: "post",
    path: "/mcp",
    summary: "MCP over streamable HTTP",
    async handle(c) {
      const parsedBody = parseJson(await c.req.text());
      if (parsedBody === undefined) return c.json(PARSE_ERROR, 400);
      // The SDK hands `authInfo` to the factory untouched.
      const authInfo = { token: "", clientId: "", scopes: [], extra: c.var };
      // Omit the abort signal: calls always run to completion, and Deno prints a warning when it is read.
      const request = new Request(c.req.url, { method: "POST", headers: c.req.raw.headers });
      const response = await handler.fetch(request, { authInfo, parsedBody });
      const isEndless = c.req.header("mcp-method") === "subscriptions/listen" && response.ok;
      if (!isEndless || !response.body) return response;
      const stream = state.openStream(c);
      relay(response.body, stream).catch((error) => state.logFailure(c, error));
      return stream.response;
    },
  };
}

export const PARSE_ERROR = {
  jsonrpc: "2.0",
  id: null,
  error: { code: -32700, message: "The body is not a JSON-RPC message; send one as application/json." },
};

/** Relays a subscription through an EventStream, so that it closes on key revocation and on shutdown. */
async function relay(body: ReadableStream<Uint8Array>, stream: EventStream): Promise<void> {
  const reader = body.getReader();
  const copy = async () => {
    for (let part = await reader.read(); !part.done; part = await reader.read())
      stream.write(Buffer.from(part.value).toString());
  };
  await Promise.all([copy().finally(() => stream.end()), stream.closed.then(() => reader.cancel())]);
}
