import { poll } from "../../base/async.ts";
import { InkwellError, invalid, ioError } from "../../base/errors.ts";
import type { Invocation } from "../command.ts";
import { launch, variablesFor } from "./launch.ts";
import { BackgroundServer, type ServerRecord } from "./server.ts";

const STOP_TIMEOUT_MS = 90_000;
/** What `systemctl status` and init scripts return for a service that is not running. */
const NOT_RUNNING = 3;

export async function start(invocation: Invocation): Promise<undefined> {
  const server = serverFor(invocation);
  if (await server.isRunning()) {
    throw new InkwellError(
      "duplicate",
      `A server is already running on this folder, at ${server.record?.url}; use that one, or restart it.`,
    );
  }
  await report(invocation, server, await launch(server, variablesFor(invocation)));
}

export async function stop(invocation: Invocation): Promise<undefined> {
  const stopped = await stopServer(serverFor(invocation));
  await invocation.print({ running: false, stopped }, () =>
    stopped ? "Stopped." : "Inkwell is not running.",
  );
}

export async function restart(invocation: Invocation): Promise<undefined> {
  const server = serverFor(invocation);
  const { record } = server;
  // Keep the previous port, which clients know, even if a lower one is free now.
  const port = record && { INKWELL_PORT: new URL(record.url).port || "80" };
  const variables = variablesFor(
    invocation,
    record && { ...record, variables: { ...record.variables, ...port } },
  );
  await stopServer(server);
  await report(invocation, server, await launch(server, variables, record?.folder));
}

export async function status(invocation: Invocation): Promise<number | undefined> {
  const server = serverFor(invocation);
  if (await server.isRunning()) return report(invocation, server, server.record ?? {});
  await invocation.print({ running: false }, () => "Inkwell is not running.");
  return NOT_RUNNING;
}

function serverFor({ settings, positionals }: Invocation): BackgroundServer {
  if (positionals.length) throw invalid(`This command takes only flags; remove "${positionals[0]}".`);
  return new BackgroundServer(settings.dataPath);
}

async function stopServer(server: BackgroundServer): Promise<boolean> {
  if (!(await server.isRunning())) return false;
  server.askToStop();
  if (await poll(STOP_TIMEOUT_MS, 30, async () => !(await server.isRunning()))) return true;
  throw ioError(
    `The server (pid ${server.record?.pid}) has not stopped after ${STOP_TIMEOUT_MS / 1000} s; see ${server.logPath}, then end it yourself.`,
  );
}

async function report({ print }: Invocation, { logPath }: BackgroundServer, record: Partial<ServerRecord>) {
  const { pid, url, dashboard_url, started } = record;
  const lines = [
    `Inkwell is running${url ? ` at ${url} (pid ${pid}, since ${started})` : ""}.`,
    url && `MCP:       ${url}/mcp`,
    url && `Dashboard: ${dashboard_url ?? url}`,
    record.has_automatic_key && `Log in:    inkwell dashboard --url ${dashboard_url ?? url}`,
    `Log:       ${logPath}`,
  ];
  await print({ running: true, pid, url, dashboard_url, started, log: logPath }, () =>
    lines.filter(Boolean).join("\n"),
  );
  return undefined;
}
