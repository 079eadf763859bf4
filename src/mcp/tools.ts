import {
  CLIENT_INFO_META_KEY,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
} from "@modelcontextprotocol/server";
import { toFailure } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { findOperation } from "../operations/index.ts";
import type { Service } from "../operations/service.ts";
import { checkCursor } from "./cursor.ts";
import { progressOf } from "./progress.ts";

export function offerTools(server: Server, service: Service, caller: Caller): void {
  server.setRequestHandler("tools/list", async ({ params }) => {
    checkCursor(params);
    return { tools: (await service.tools()) as ListToolsResult["tools"] };
  });

  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const envelope = context.mcpReq.envelope as Record<string, { name?: string } | undefined> | undefined;
    const client = envelope?.[CLIENT_INFO_META_KEY]?.name ?? server.getClientVersion()?.name;
    if (findOperation(params.name)?.isForPeople) await refuseUnknownTool(service, params.name);
    try {
      const result = await service.call(params.name, params.arguments, {
        ...caller,
        name: client ? clip(client, 100) : caller.name,
        progress: progressOf(context),
      });
      return { content: [{ type: "text", text: JSON.stringify(result) }] };
    } catch (error) {
      const failure = toFailure(error);
      if (failure.code === "not_found") await refuseUnknownTool(service, params.name);
      return { content: [{ type: "text", text: JSON.stringify(failure) }], isError: true };
    }
  });
}

/** An unknown tool is an error of the protocol, whereas a tool's own failure is a result. */
async function refuseUnknownTool(service: Service, name: string): Promise<void> {
  const operation = findOperation(name);
  // Only a tool that some stores lack needs the list. Operations that are never listed can be called too.
  if (operation && !operation.isForPeople && !(operation.description && operation.isOffered)) return;
  const names = (await service.tools()).map((tool) => tool.name);
  if (names.includes(name)) return;
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `There is no tool "${clip(name, 60)}"; use one of ${names.join(", ")}.`,
    { code: "not_found" },
  );
}
