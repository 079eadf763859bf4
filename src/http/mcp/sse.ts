import type { Transport } from "@modelcontextprotocol/server";
import { InkwellError } from "../../base/errors.ts";
import { parseJson } from "../../base/json.ts";
import { messageIn } from "../../mcp/line-transport.ts";
import { createMcpServer } from "../../mcp/server.ts";
import { mediaTypeOf, type Route } from "../route.ts";
import type { ServerState } from "../server-state.ts";
import { PARSE_ERROR } from "./streamable.ts";

/** MCP's legacy SSE transport (2024-11-05): the client posts to /messages and gets replies on the stream. */
export function sseRoutes(state: ServerState): Route[] {
  const sessions = new Map<string, { transport: Transport; keyHash: string; readOnly: boolean }>();
  const prefix = state.settings.publicUrl
    ? new URL(state.settings.publicUrl).pathname.replace(/\/$/, "")
    : "";
  return [
    {
      method: "get",
      path: "/sse",
      summary: "MCP over SSE",
      async handle(c) {
        const id = crypto.randomUUID();
        const stream = state.openStream(c);
        const transport: Transport = {
          start: async () => stream.send("endpoint", `${prefix}/messages?session_id=${id}`),
          send: async (message) => stream.send("message", JSON.stringify(message)),
          close: () => stream.end(),
        };
        sessions.set(id, { transport, keyHash: c.var.access.keyHash, readOnly: c.var.access.readOnly });
        await createMcpServer(c.var.service, c.var.caller).connect(transport);
        void stream.closed.then(() => {
          sessions.delete(id);
          transport.onclose?.();
        });
        return stream.response;
      },
    },
    {
      method: "post",
      path: "/messages",
      summary: "A message for an SSE session",
      async handle(c) {
        const session = sessions.get(c.req.query("session_id") ?? "");
        // A session is visible only to the key that opened it, with the same rights.
        if (session?.keyHash !== c.var.access.keyHash || session.readOnly !== c.var.access.readOnly)
          throw new InkwellError("not_found", "There is no such session; connect to /sse again.");
        if (mediaTypeOf(c) !== "application/json") return c.json(PARSE_ERROR, 415);
        const messages = [parseJson(await c.req.text())].flat().map(messageIn);
        if (messages.length === 0 || !messages.every((message) => message !== undefined))
          return c.json(PARSE_ERROR, 400);
        for (const message of messages) session.transport.onmessage?.(message);
        return c.text("Accepted", 202);
      },
    },
  ];
}
