import { isObject } from "../base/json.ts";
import type { ConfigFile } from "./config-file.ts";
import { type Table, valueAt } from "./syntax.ts";

const NAME = "inkwell";

// The keys that setup owns. Any other, such as a timeout or a list of allowed tools, is the user's.
const LAUNCH_KEYS = ["type", "command", "args", "url", "serverUrl", "httpUrl"];
const STDIO_KEYS = ["env", "environment", "env_vars", "cwd"];
const HTTP_KEYS = ["headers", "oauth", "bearer_token_env_var", "http_headers", "env_http_headers"];

export function setServer(file: ConfigFile, key: string, wanted: Table): void {
  const old = file.tableAt([key, NAME]);
  if (old) update(file, key, old, wanted);
  else file.set([key, NAME], wanted);
}

function update(file: ConfigFile, key: string, old: Table, wanted: Table): void {
  // One server's key must never be sent to another.
  const isSameServer = addressOf(old) === addressOf(wanted);
  const dropped = [
    ...LAUNCH_KEYS,
    ...("command" in wanted ? HTTP_KEYS : STDIO_KEYS),
    ...(isSameServer ? [] : HTTP_KEYS),
  ];
  for (const [name, value] of Object.entries(wanted)) {
    const kept = dropped.includes(name) ? undefined : old[name];
    if (value !== undefined)
      file.set([key, NAME, name], isObject(value) && isObject(kept) ? { ...kept, ...value } : value);
  }
  for (const name of dropped) if (wanted[name] === undefined) file.set([key, NAME, name], undefined);
  for (const name of isSameServer ? [] : ["env", "environment"]) {
    const isRenewed = isObject(wanted[name]) && "INKWELL_API_KEY" in wanted[name];
    if (!isRenewed) file.set([key, NAME, name, "INKWELL_API_KEY"], undefined);
  }
}

export function removeServer(file: ConfigFile, key: string): void {
  if (file.tableAt([key])) file.set([key, NAME], undefined);
}

export function hasServer(file: ConfigFile, key: string): boolean {
  return file.tableAt([key])?.[NAME] !== undefined;
}

export function serverIn(file: ConfigFile, key: string): Table {
  const entry = file.tableAt([key])?.[NAME];
  return isObject(entry) ? entry : {};
}

/** The key that an HTTP entry sends to `url`, or the variable that it reads it from. */
export function keyFor(url: string, entry: Table): string | undefined {
  const header =
    valueAt(entry, ["headers", "Authorization"]) ?? valueAt(entry, ["http_headers", "Authorization"]);
  const key = header ?? entry.bearer_token_env_var;
  return addressOf(entry) === url && typeof key === "string" ? key.replace(/^Bearer +/i, "") : undefined;
}

export function variablesOfServer(file: ConfigFile, key: string): Table {
  return file.tableAt([key, NAME, "env"]) ?? file.tableAt([key, NAME, "environment"]) ?? {};
}

function addressOf({ url, serverUrl, command, args }: Table): unknown {
  const words = [command, args].flat();
  return url ?? serverUrl ?? (words.includes("--url") ? words[words.indexOf("--url") + 1] : undefined);
}

/** The entry with its credentials hidden, for printing. */
export function masked(entry: Table): Table {
  const hide = (key: string, value: unknown) =>
    key === "Authorization" ? "Bearer ****" : key.startsWith("INKWELL_") ? "****" : value;
  return JSON.parse(JSON.stringify(entry, hide));
}
