// What `setup --remove` leaves on the machine.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { InkwellError, ignoring } from "../base/errors.ts";
import { listFolder, lstatOf } from "../base/files.ts";
import { isCompiled, userCacheFolder } from "../runtime/assets.ts";
import type { Settings } from "../settings/settings.ts";
import { allClients, type Client } from "./clients.ts";
import { ConfigFile } from "./config-file.ts";
import { launchIn } from "./launch.ts";
import { hasPlugin } from "./plugin.ts";
import { serverIn } from "./server-entry.ts";
import { isRegistered } from "./set-up.ts";

export interface Leftovers {
  /** Those that still start Inkwell. */
  clients: { client: string; by: "setup" | "plugin" }[];
  paths: { kind: "memory" | "cache" | "key" | "program" | "package"; path: string; bytes: number }[];
}

/** Call it before the removal, while the entries still say where their stores are. */
export async function leftoversOf(leaving: Client[], settings: Settings): Promise<Leftovers> {
  const names = leaving.map(({ name }) => name);
  const clients = new Map<string, "setup" | "plugin">();
  for (const client of allClients()) {
    if (!names.includes(client.name) && (await isRegistered(client))) clients.set(client.name, "setup");
    if (await hasPlugin(client).catch(ignoring(InkwellError))) clients.set(client.name, "plugin");
  }
  const stores = new Set([settings.dataPath, ...(await Promise.all(leaving.map(dataPathOf))).flat()]);
  const paths = [
    ...[...stores].map((path) => ({ kind: "memory" as const, path })),
    { kind: "cache" as const, path: userCacheFolder() },
    { kind: "key" as const, path: settings.authPath },
    ...programs(),
  ];
  return {
    clients: [...clients].map(([client, by]) => ({ client, by })),
    paths: paths.filter(({ path }) => existsSync(path)).map((one) => ({ ...one, bytes: sizeOf(one.path) })),
  };
}

/** A checkout that runs from its source is the user's own work, and is not listed. */
function programs(): { kind: "program" | "package"; path: string }[] {
  if (isCompiled) return [{ kind: "program", path: process.execPath }];
  const path = dirname(fileURLToPath(new URL("../../package.json", import.meta.url)));
  return basename(dirname(path)) === "node_modules" ? [{ kind: "package", path }] : [];
}

async function dataPathOf(client: Client): Promise<string[]> {
  const launch = await ConfigFile.open(client.file)
    .then((servers) => launchIn(serverIn(servers, client.key)))
    .catch(ignoring(InkwellError));
  if (!launch || !("args" in launch)) return [];
  const at = launch.args.indexOf("--data-path");
  const path = at < 0 ? launch.env?.INKWELL_DATA_PATH : launch.args[at + 1];
  return path ? [path] : [];
}

function sizeOf(path: string): number {
  const sizes = listFolder(path).map((item) =>
    item.isDirectory() ? sizeOf(join(path, item.name)) : (lstatOf(join(path, item.name))?.size ?? 0),
  );
  return sizes.reduce((sum, size) => sum + size, lstatOf(path)?.size ?? 0);
}
