import type { Command } from "../command.ts";

export const SERVER_COMMANDS: Command[] = [
  {
    name: "serve",
    summary: "Start the MCP server, as inkwell with flags alone does",
    examples: ["serve", "serve --entries-path ~/vault", "serve --transport http --port 8192"],
    run: async (invocation) => (await import("../serve.ts")).serve(invocation),
  },
  {
    name: "dashboard",
    summary: "Serve the dashboard, and open it in the browser",
    examples: ["dashboard", "dashboard --port 9000"],
    run: async (invocation) => (await import("../serve-dashboard.ts")).serveDashboard(invocation),
  },
];
