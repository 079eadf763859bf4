import { VERSION } from "../base/version.ts";
import { INSTRUCTIONS } from "./instructions.ts";

export const SERVER_INFO = { name: "inkwell", version: VERSION };
export const CAPABILITIES = { tools: {}, resources: {}, prompts: {} };

const PROTOCOLS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/**
 * The SDK's answer to a plain `initialize`, without the SDK, which takes several times as long to
 * load as the process does to start. Nothing for any other line: the SDK answers that itself.
 */
export function handshakeReply(
  line: string,
): { jsonrpc: "2.0"; id: string | number; result: object } | undefined {
  try {
    const { jsonrpc, id, method, params } = JSON.parse(line);
    const { protocolVersion, capabilities, clientInfo, _meta } = params;
    const isRequest =
      jsonrpc === "2.0" && method === "initialize" && (typeof id === "string" || Number.isInteger(id));
    const isPlain =
      PROTOCOLS.includes(protocolVersion) && capabilities && clientInfo.name && clientInfo.version && !_meta;
    if (!isRequest || !isPlain) return undefined;
    const result = {
      protocolVersion,
      capabilities: CAPABILITIES,
      serverInfo: SERVER_INFO,
      instructions: INSTRUCTIONS,
    };
    return { jsonrpc, id, result };
  } catch {
    return undefined;
  }
}
