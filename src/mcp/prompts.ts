import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import { PROMPTS } from "../base/prompts.ts";
import { clip } from "../base/text.ts";
import { checkCursor } from "./cursor.ts";

export function offerPrompts(server: Server): void {
  server.setRequestHandler("prompts/list", ({ params }) => {
    checkCursor(params);
    return { prompts: PROMPTS.map(({ name, description }) => ({ name, description })) };
  });

  server.setRequestHandler("prompts/get", ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) {
      const names = PROMPTS.map(({ name }) => name).join(", ");
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `There is no prompt "${clip(params.name, 60)}"; use one of ${names}.`,
      );
    }
    return {
      description: prompt.description,
      messages: [{ role: "user", content: { type: "text", text: prompt.text } }],
    };
  });
}
