import { Server } from "@modelcontextprotocol/server";
import { VERSION } from "../base/version.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import type { Service } from "../operations/service.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { offerPrompts } from "./prompts.ts";
import { offerResources } from "./resources.ts";
import { offerTools } from "./tools.ts";

/**
 * The SDK's low-level server, because the high-level one checks arguments itself: it would refuse
 * `"5"` for a number and drop unknown keys in silence.
 */
export function createMcpServer(service: Service, caller: Caller): Server {
  const server = new Server(
    { name: "inkwell", version: VERSION },
    { capabilities: { tools: {}, resources: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  offerTools(server, service, caller);
  offerResources(server, service, caller);
  offerPrompts(server);
  return server;
}
