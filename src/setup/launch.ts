import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { invalid } from "../base/errors.ts";
import { realOrGiven } from "../git/repository.ts";
import { serverAddress } from "../remote/address.ts";
import { remoteOf } from "../remote/connection.ts";
import { ownCommand } from "../runtime/own-command.ts";
import { FLAG_LIST, FLAGS } from "../settings/definitions.ts";
import { flagName } from "../settings/flags.ts";
import { holdsCredential, portableText, variableOf, variablesOf } from "../settings/forwarding.ts";
import { SERVER_FLAGS } from "../settings/server.ts";
import type { Settings } from "../settings/settings.ts";
import type { Launch, Remote } from "./clients.ts";
import { keyFor } from "./server-entry.ts";
import type { Table } from "./syntax.ts";

/** The command that starts a stdio server with these settings, from any folder. */
export function launchFor(settings: Settings): Launch {
  const [command, ...args] = stableCommand();
  const env: Record<string, string> = {};
  // The automatic key is never copied into a client's file.
  const apiKey = settings.url && remoteOf(settings.url, settings).key;
  for (const [key, { fallback, placeholder }] of FLAG_LIST) {
    const value = key === "apiKey" ? apiKey : settings[key];
    if (!isForwarded(key, settings.url) || isDeepStrictEqual(value, fallback)) continue;
    const text = portableText(key, value);
    if (isSecret(key, text)) env[variableOf(key)] = text;
    else args.push(`--${flagName(key)}`, ...(placeholder ? [text] : []));
  }
  return { command, args, ...(Object.keys(env).length > 0 && { env }) };
}

/** Adds the server entry's environment settings to a hook's command, since clients do not pass them to hooks. */
export function withVariables(launch: Launch, variables: Record<string, unknown>): Launch {
  const [args, env] = [[...launch.args], { ...launch.env }];
  const textOf = (key: keyof typeof FLAGS) => {
    const values = variablesOf(key, FLAGS[key]).map((name) => variables[name]);
    return expanded(String(values.find(Boolean) ?? ""));
  };
  const url = args.includes("--url") || textOf("url");
  for (const [key, { placeholder }] of FLAG_LIST) {
    const [flag, text] = [`--${flagName(key)}`, textOf(key)];
    if (!text || !isForwarded(key, url) || args.includes(flag)) continue;
    if (isSecret(key, text)) env[variableOf(key)] = text;
    else if (CLIENT_ONLY.test(text))
      throw invalid(
        `Hooks cannot work out ${variableOf(key)}=${text} in the server's entry; write the value out there, or pass ${flag}.`,
      );
    else args.push(...(placeholder ? [flag, text] : [`${flag}=${text}`]));
  }
  return { ...launch, args, env };
}

/** What a client would start or connect to, given its entry. Nothing if only the client can work that out. */
export function launchIn(entry: Table): Launch | { url: string; key?: string } | undefined {
  if (CLIENT_ONLY.test(JSON.stringify(entry))) return undefined;
  const url = entry.url ?? entry.serverUrl;
  if (typeof url === "string") {
    const key = keyFor(url, entry) ?? "";
    return { url: expanded(url), key: key === entry.bearer_token_env_var ? process.env[key] : expanded(key) };
  }
  const [command = "", ...args] = [entry.command ?? [], entry.args ?? []]
    .flat()
    .map((word) => expanded(String(word)));
  if (!command) return undefined;
  const variables = Object.entries(entry.env ?? entry.environment ?? {});
  return {
    command,
    args,
    env: Object.fromEntries(variables.map(([name, value]) => [name, expanded(String(value))])),
  };
}

/** Values that only a running editor knows. */
const CLIENT_ONLY = /\$\{(?:workspace\w+|input:)/;

/** Expands variables as the clients do: `${NAME}`, `${NAME:-default}`, `$NAME`, `${env:NAME}` and `{env:NAME}`. */
function expanded(text: string): string {
  const env: Record<string, string | undefined> = { ...process.env, userHome: homedir() };
  return text.replace(
    /(?:\$?\{env:|\$\{)(\w+)(?::-([^}]*))?\}|\$(\w+)/g,
    (whole, name, fallback = "", bare) =>
      CLIENT_ONLY.test(whole) ? whole : bare ? (env[bare] ?? whole) : env[name] || fallback,
  );
}

const isForwarded = (key: string, url: unknown) =>
  url ? ["url", "apiKey", "noAuth", "authPath", "project"].includes(key) : !(key in SERVER_FLAGS);
export const isSecret = (key: string, text: string) =>
  key === "databaseUrl" || holdsCredential(variableOf(key), text);

/** Prefers a symlink on PATH, which survives an upgrade, to the versioned file behind it. */
export function stableCommand(): [string, ...string[]] {
  const [program, ...args] = ownCommand();
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const paths = folders.map((folder) => join(folder, basename(program)));
  return [paths.find((path) => realOrGiven(path) === program) ?? program, ...args];
}

/**
 * Nothing if the server may have the automatic key: only `inkwell --url` checks who holds the port. `old` is the
 * client's entry, which may hold a chosen key for that server.
 */
export function remoteFor(settings: Settings, old: Table): Remote | undefined {
  if (!settings.url) return undefined;
  const { url, key, authFolder } = remoteOf(settings.url, settings);
  const mcpUrl = `${serverAddress(url)}/mcp`;
  if (authFolder && !authFolder.chosenKey(keyFor(mcpUrl, old))) return undefined;
  return {
    url: mcpUrl,
    ...(key && { headers: { Authorization: `Bearer ${key}` } }),
  };
}
