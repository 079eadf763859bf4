// `setup --check`: whether a client's server and hooks work. It changes no client's file.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { InkwellError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { findDialect } from "../hooks/dialects/index.ts";
import { lastRunOf } from "../hooks/last-run.ts";
import { serverAddress } from "../remote/address.ts";
import type { Client, Launch } from "./clients.ts";
import { ConfigFile } from "./config-file.ts";
import { droppedSettings } from "./dropped-settings.ts";
import type { Hooks } from "./hook-entries.ts";
import { launchIn, withVariables } from "./launch.ts";
import { hasPlugin, PLUGIN } from "./plugin.ts";
import { probeHttp, probeStdio } from "./probe.ts";
import { hasServer, serverIn, variablesOfServer } from "./server-entry.ts";
import { openHooks } from "./set-up.ts";
import { shellLine } from "./shell.ts";
import type { Table } from "./syntax.ts";

export interface Finding {
  /** Only `problem` needs mending. `off` is for hooks that were not asked for. */
  state: "ok" | "problem" | "unchecked" | "off";
  text: string;
  remedy?: string;
}

export interface CheckResult {
  client: string;
  path: string;
  server: Finding;
  hooks?: Finding;
  last_hook?: Finding;
}

const ok = (text: string): Finding => ({ state: "ok", text });
const problem = (text: string, remedy?: string): Finding => ({ state: "problem", text, remedy });
const unchecked = (text: string, remedy?: string): Finding => ({ state: "unchecked", text, remedy });

/** The error names its own remedy. */
function asProblem(error: unknown): Finding {
  if (error instanceof InkwellError) return problem(error.message);
  throw error;
}

export class Checker {
  /** Most clients start the same server, which is tried once. */
  readonly #versions = new Map<string, Promise<string>>();
  readonly #wantsHooks: boolean;

  constructor(wantsHooks: boolean) {
    this.#wantsHooks = wantsHooks;
  }

  async check(client: Client): Promise<CheckResult> {
    const found = await this.#findings(client).catch((error) => ({
      server: asProblem(error),
      hooks: client.hooks && unchecked("not checked"),
    }));
    return { client: client.name, path: client.file, ...found };
  }

  async #findings(client: Client): Promise<Omit<CheckResult, "client" | "path">> {
    const servers = await ConfigFile.open(client.file);
    const isRegistered = hasServer(servers, client.key);
    const isPlugged = await hasPlugin(client);
    if (isPlugged && !isRegistered)
      return {
        server: await this.#started(
          { command: "inkwell", args: [] },
          "from the plugin",
          "Put inkwell on PATH, and see that it runs.",
        ),
        hooks: unchecked("from the plugin; whether they are current was not checked"),
        last_hook: lastHook(client),
      };
    const server = isPlugged
      ? problem(
          "registered, and also in the plugin, so every tool appears twice",
          `Uninstall ${PLUGIN}, or run: inkwell setup ${client.name} --remove`,
        )
      : isRegistered
        ? await this.#server(client, serverIn(servers, client.key))
        : problem(`not registered in ${client.file}`, setUpAgain(client, {}, Boolean(client.hooks)));
    if (!client.hooks) return { server };
    const hooks = await this.#hooks(client, client.hooks, servers).catch(asProblem);
    return { server, hooks, ...(hooks.state !== "off" && { last_hook: lastHook(client) }) };
  }

  async #server(client: Client, entry: Table): Promise<Finding> {
    if (entry.enabled === false || entry.disabled === true)
      return problem("registered, but switched off", `Switch it on in ${client.file}.`);
    const target = launchIn(entry);
    if (!target)
      return unchecked("registered with a value that only the client can work out, so not started");
    const again = setUpAgain(client, entry, false);
    if ("command" in target) return this.#started(target, "registered", again);
    return probeHttp(target.url, target.key).then(
      (version) => ok(`registered, and answers at ${target.url} (Inkwell ${version})`),
      (error) =>
        problem(
          `registered, but ${asProblem(error).text}`,
          `See that the server runs, and that INKWELL_API_KEY has its key. ${again}`,
        ),
    );
  }

  async #started(launch: Launch, origin: string, remedy: string): Promise<Finding> {
    const key = JSON.stringify(launch);
    const version = this.#versions.get(key) ?? probeStdio(launch);
    this.#versions.set(key, version);
    return version.then(
      (found) =>
        found === VERSION
          ? ok(`${origin}, starts and reads its store`)
          : problem(`${origin}, but starts Inkwell ${found}, and this is ${VERSION}`, remedy),
      (error) =>
        problem(
          `${origin}, but fails: ${asProblem(error).text}`,
          existsSync(launch.command) ? "Mend that, or run setup again with other settings." : remedy,
        ),
    );
  }

  async #hooks(client: Client, place: NonNullable<Client["hooks"]>, servers: ConfigFile): Promise<Finding> {
    const hooks = await openHooks(place, servers);
    const entry = serverIn(servers, client.key);
    const { launch } = hooks;
    // An HTTP entry has only the address, and the hooks the other settings.
    const again = setUpAgain(client, "command" in entry || !launch ? entry : { ...launch }, true);
    if (!launch) return { state: this.#wantsHooks ? "problem" : "off", text: "not installed", remedy: again };
    if (hooks.isSwitchedOff)
      return problem("installed, but all hooks are switched off", `Switch them on in ${hooks.path}.`);
    if (isAbsolute(launch.command) && !existsSync(launch.command))
      return problem(`installed, but ${launch.command} does not exist`, again);
    hooks.set(launch);
    if (hooks.isChanged) return problem(`installed, but not as Inkwell ${VERSION} writes them`, again);
    if (!hasServer(servers, client.key))
      return unchecked("installed, but there is no server to compare them with");
    if (!suitServer(hooks, launch, entry, variablesOfServer(servers, client.key)))
      return problem("installed, but with another program or other settings than the server", again);
    return ok("installed and current");
  }
}

function suitServer(hooks: Hooks, { args }: Launch, entry: Table, variables: Table): boolean {
  const url = entry.url ?? entry.serverUrl;
  if (url) return serverAddress(args[args.indexOf("--url") + 1] ?? "") === serverAddress(String(url));
  const [command = "", ...rest] = [entry.command, entry.args ?? []].flat().map(String);
  hooks.set(withVariables({ command, args: rest }, variables));
  return !hooks.isChanged;
}

function lastHook({ name, hooks }: Client): Finding {
  const dialect = findDialect(name);
  const run = lastRunOf(dialect?.name ?? name);
  const where = dialect?.otherName ? `, in ${dialect.name} or ${dialect.otherName}` : "";
  if (!run)
    return unchecked(
      "none has been seen to run",
      `Restart ${name}, send a prompt and check again. ${hooks?.note ?? ""}`.trim(),
    );
  const text = `${run.event} at ${run.time.replace(/\.\d+/, "")}${where}`;
  return run.failed
    ? problem(
        `${text}, which failed`,
        `Its error is in the log of ${name}. This clears with the next hook that works.`,
      )
    : ok(text);
}

/** Each run replaces the settings, so the command repeats them. */
function setUpAgain({ name }: Client, entry: Table, withHooks: boolean): string {
  const words = ["inkwell", "setup", name, ...(withHooks ? ["--hooks"] : []), ...droppedSettings(entry, {})];
  return `Run: ${shellLine(words)}`;
}
