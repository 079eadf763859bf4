import type { Command } from "../command.ts";

export const SERVER_COMMANDS: Command[] = [
  {
    name: "serve",
    summary: "Start the MCP server, as inkwell with flags alone does",
    examples: ["serve", "serve --entries-path ~/vault"],
    run: async (invocation) => (await import("../serve.ts")).serve(invocation),
  },
];
