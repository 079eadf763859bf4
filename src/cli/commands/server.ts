import { invalid } from "../../base/errors.ts";
import type { Command, Invocation } from "../command.ts";

const background = () => import("../background/commands.ts");
const clients = () => import("../client-commands.ts");
const teams = () => import("../team-commands.ts");

/** Imports lazily, so that each transport loads only its own code. */
async function serve({ settings, positionals }: Invocation): Promise<undefined> {
  if (positionals.length) throw invalid(`serve takes only flags; remove "${positionals[0]}".`);
  if (settings.transport !== "stdio") await (await import("../serve-network.ts")).serveNetwork(settings);
  else if (settings.multiTenant)
    throw invalid("--multi-tenant cannot tell teams apart over stdio; pass --transport http.");
  else await (await import("../serve-stdio.ts")).serveStdio(settings);
}

export const SERVER_COMMANDS: Command[] = [
  {
    name: "serve",
    summary: "Start the MCP server, as inkwell with flags alone does",
    examples: ["serve", "serve --entries-path ~/vault", "serve --transport http --port 8192"],
    run: serve,
  },
  {
    name: "dashboard",
    summary: "Serve the dashboard, and open it in the browser, logged in",
    examples: ["dashboard", "dashboard --port 9000", "dashboard --url http://127.0.0.1:8192"],
    run: async (invocation) => (await import("../serve-dashboard.ts")).serveDashboard(invocation),
  },
  {
    name: "start",
    summary: "Start an HTTP server in the background",
    examples: ["start", "start --port 8192 --enable-dashboard"],
    run: async (invocation) => (await background()).start(invocation),
  },
  {
    name: "stop",
    summary: "Stop the background server once its writes are done",
    examples: ["stop"],
    run: async (invocation) => (await background()).stop(invocation),
  },
  {
    name: "restart",
    summary: "Start the background server again, with its earlier flags and these",
    examples: ["restart", "restart --write-limit 2000"],
    run: async (invocation) => (await background()).restart(invocation),
  },
  {
    name: "status",
    summary: "Say whether the background server runs, and where",
    examples: ["status --json"],
    run: async (invocation) => (await background()).status(invocation),
  },
  {
    name: "add-team",
    summary: "Add a team, and show its key",
    usage: "<name>",
    examples: [
      "add-team platform --data-path /srv/inkwell",
      "add-team platform --url https://memory.example.com",
    ],
    run: async (invocation) => (await teams()).addTeam(invocation),
  },
  {
    name: "list-teams",
    summary: "List the teams",
    examples: ["list-teams --json"],
    run: async (invocation) => (await teams()).listTeams(invocation),
  },
  {
    name: "rotate-key",
    summary: "Give a team a new key in place of the old one",
    usage: "<name>",
    options: { "read-only": { help: "Make a key that can only read; the full key stays" } },
    examples: ["rotate-key platform", "rotate-key platform --read-only"],
    run: async (invocation) => (await teams()).rotateKey(invocation),
  },
  {
    name: "revoke-team",
    summary: "End a team's access; its entries stay",
    usage: "<name>",
    options: { "read-only": { help: "End only its read-only key" } },
    examples: ["revoke-team platform"],
    run: async (invocation) => (await teams()).revokeTeam(invocation),
  },
  {
    name: "list-clients",
    summary: "List the clients that are connected with OAuth",
    examples: ["list-clients --data-path /srv/inkwell", "list-clients --url https://memory.example.com"],
    run: async (invocation) => (await clients()).listClients(invocation),
  },
  {
    name: "disconnect-client",
    summary: "End one OAuth client's access; the key and other clients stay",
    usage: "<id>",
    examples: ["disconnect-client 69e4ca15177d"],
    run: async (invocation) => (await clients()).disconnectClient(invocation),
  },
];
