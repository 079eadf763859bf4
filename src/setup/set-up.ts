import { statSync } from "node:fs";
import { InkwellError, ignoring } from "../base/errors.ts";
import { keepPrivate } from "../base/private-files.ts";
import type { Settings } from "../settings/settings.ts";
import { allClients, type Client } from "./clients.ts";
import { ConfigFile } from "./config-file.ts";
import { droppedSettings } from "./dropped-settings.ts";
import { HookEntries, type Hooks } from "./hook-entries.ts";
import { launchFor, remoteFor, withVariables } from "./launch.ts";
import { OpenCodePlugin } from "./opencode-plugin.ts";
import { hasServer, masked, removeServer, serverIn, setServer, variablesOfServer } from "./server-entry.ts";
import { shellLine } from "./shell.ts";
import type { Table } from "./syntax.ts";

interface SetupRequest {
  remove: boolean;
  hooks: boolean;
  dryRun: boolean;
  /** All those that this run sets up. */
  clients: Client[];
}

export type Action = "added" | "updated" | "removed" | "unchanged";

export interface SetupResult {
  client: string;
  path: string;
  action: Action;
  /** What was registered, without its credentials. */
  server?: Table;
  hooks?: { path: string; action: Action };
  notes: string[];
}

/** Parses every file before it writes any. */
export async function setUp(client: Client, settings: Settings, request: SetupRequest): Promise<SetupResult> {
  const launch = launchFor(settings);
  const servers = await ConfigFile.open(client.file);
  const old = serverIn(servers, client.key);
  const remote = remoteFor(settings, old);
  const entry: Table = (remote && client.http?.(remote)) ?? client.stdio?.(launch) ?? { ...launch };
  const server = masked(entry);
  const holdsKey = !request.remove && JSON.stringify(server) !== JSON.stringify(entry);
  const hadServer = hasServer(servers, client.key);
  if (request.remove) removeServer(servers, client.key);
  else setServer(servers, client.key, entry);
  const serverAction = actionOn(servers, hadServer, request);

  const found = await hooksOf(client, servers, request);
  const sharer = found && (await sharerOf(client, request));
  const hooks = request.remove && sharer ? undefined : found;
  const hadHooks = hooks?.isPresent ?? false;
  const hookLaunch = hooks ? withVariables(launch, variablesOfServer(servers, client.key)) : launch;
  if (request.remove) hooks?.remove();
  else hooks?.set(hookLaunch);
  if (!request.dryRun) {
    if (holdsKey) keepPrivate(client.file);
    servers.save();
    if (hooks?.path !== servers.path) hooks?.save();
  }

  const result = {
    client: client.name,
    path: client.file,
    action: serverAction,
    ...(hooks && { hooks: { path: hooks.path, action: actionOn(hooks, hadHooks, request) } }),
  };
  if (request.remove)
    return { ...result, notes: sharer ? [`Its hooks stay, since ${sharer} runs them too.`] : [] };

  const variables = Object.keys(hookLaunch.env ?? {}).join(" and ");
  const dropped = droppedSettings(old, entry);
  const othersCanRead =
    (statSync(client.file, { throwIfNoEntry: false })?.mode ?? 0) & 0o044 && process.platform !== "win32";
  const notes = [
    variables &&
      (hooks || entry.bearer_token_env_var) &&
      `Export ${variables} in the shell that starts ${client.name}.`,
    dropped.length > 0 &&
      `This drops earlier settings. To keep them, run setup again with: ${shellLine(dropped)}`,
    othersCanRead &&
      holdsKey &&
      !request.dryRun &&
      `Other users can read the key in ${client.file}; run chmod 600 on it.`,
    remote &&
      client.http &&
      'Over HTTP its tools know neither your repository nor your code. For both, have it start "inkwell --url <address>" as a stdio server instead.',
    client.hooks && !hooks && "Add --hooks to have it consult the memory unasked.",
    request.hooks && !client.hooks && `Inkwell has no hooks for ${client.name}.`,
    hooks?.isChanged && client.hooks?.note,
    hooks?.isChanged && sharer && `${sharer} runs these hooks too, so give it the same settings.`,
  ];
  return {
    ...result,
    server,
    notes: notes.filter((note) => typeof note === "string" && note !== "") as string[],
  };
}

function actionOn({ isChanged }: { isChanged: boolean }, had: boolean, { remove }: SetupRequest): Action {
  return !isChanged ? "unchanged" : remove ? "removed" : had ? "updated" : "added";
}

/** The hooks to edit, if any. Existing hooks are always updated, so that they use the server's store. */
async function hooksOf(
  client: Client,
  servers: ConfigFile,
  { hooks, remove }: SetupRequest,
): Promise<Hooks | undefined> {
  if (!client.hooks) return undefined;
  try {
    const found = await openHooks(client.hooks, servers);
    return found.isPresent || (hooks && !remove) ? found : undefined;
  } catch (error) {
    // Without --hooks, a broken hooks file must not block registering the server.
    if (hooks || !(error instanceof InkwellError)) throw error;
    return undefined;
  }
}

export async function openHooks(
  { file, format }: NonNullable<Client["hooks"]>,
  servers: ConfigFile,
): Promise<Hooks> {
  if (!format) return new OpenCodePlugin(file);
  return new HookEntries(file === servers.path ? servers : await ConfigFile.open(file), format);
}

/** A client outside this run that has the server, and the same file of hooks. */
async function sharerOf({ hooks }: Client, { clients }: SetupRequest): Promise<string | undefined> {
  const others = allClients().filter((other) => !clients.some(({ name }) => name === other.name));
  const sharer = others.find((other) => other.hooks?.file === hooks?.file);
  return sharer && (await isRegistered(sharer)) ? sharer.name : undefined;
}

/** For a client that is not being set up, whose broken file is no reason to stop. */
export async function isRegistered({ file, key }: Client): Promise<boolean | undefined> {
  return ConfigFile.open(file)
    .then((servers) => hasServer(servers, key))
    .catch(ignoring(InkwellError));
}
