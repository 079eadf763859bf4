import { closing } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { Keys } from "../http/auth/keys.ts";
import { type Connection, type Connections, connectionsIn } from "../http/oauth/connections.ts";
import { mayBeOfKeys, tokenFilesIn } from "../http/oauth/tokens.ts";
import { ask, remoteOf } from "../remote/connection.ts";
import type { Settings } from "../settings/settings.ts";
import { openRegistry } from "../wiring/registry.ts";
import type { Invocation } from "./command.ts";
import { printable, table } from "./terminal.ts";

export async function listClients({ settings, positionals, print }: Invocation): Promise<undefined> {
  if (positionals.length) throw invalid(`list-clients takes only flags; remove "${positionals[0]}".`);
  const answer = await withConnections(settings, (connections) => connections.list());
  const rows = answer.clients.map((client) => [
    client.id,
    ...(client.team ? [client.team] : []),
    nameOf(client),
    client.read_only === null ? "its key's rights" : client.read_only ? "reads" : "reads and writes",
    `last refreshed ${client.refreshed_at}`,
    client.returns_to ?? "",
  ]);
  const none = `No client is connected with OAuth to ${settings.url ?? settings.dataPath}.`;
  await print(answer, () => printable(table(rows) || none));
}

export async function disconnectClient({ settings, positionals, print }: Invocation): Promise<undefined> {
  const [id, extra] = positionals;
  if (!id || extra !== undefined)
    throw invalid("This command takes one client; pass its id, which list-clients shows.");
  const answer = await withConnections(settings, (connections) => connections.disconnect(id));
  await print(answer, () =>
    printable(`Disconnected ${nameOf(answer.disconnected)}. It needs a key to connect again.`),
  );
}

const nameOf = ({ name }: Connection) => name || "a client without a name";

async function withConnections<T>(settings: Settings, job: (connections: Connections) => Promise<T>) {
  if (settings.url) return job(remoteConnections(settings.url, settings));
  await using registry = closing(await openRegistry(settings));
  const keys = new Keys(settings, registry);
  return await job(
    // Only a running server knows its own keys. Those of teams are in the registry.
    connectionsIn(
      tokenFilesIn(settings.dataPath),
      async (record) => !record.team || mayBeOfKeys(record, await keys.of(record.team)),
    ),
  );
}

function remoteConnections(url: string, settings: Settings): Connections {
  const remote =
    settings.adminApiKey && !settings.apiKey
      ? { url, key: settings.adminApiKey, keyVariable: "INKWELL_ADMIN_API_KEY" }
      : remoteOf(url, settings);
  return {
    list: () => ask(remote, { path: "/api/clients" }),
    disconnect: (id) => ask(remote, { path: `/api/clients/${encodeURIComponent(id)}/disconnect`, body: {} }),
  };
}
