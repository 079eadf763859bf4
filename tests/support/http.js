import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AuthFolder } from "../../src/remote/auth-folder.ts";
import { serverInProcess } from "./in-process.js";
import {
  AUTH_PATH,
  afterTest,
  BINARY,
  callsOf,
  cleanEnv,
  NO_MODEL,
  tempFolder,
  writeFiles,
} from "./inkwell.js";

export const ADMIN_KEY = "admin-key-for-the-tests-0123456789";

export const automaticKey = (folder = AUTH_PATH) => readFileSync(join(folder, "key"), "utf8").trim();

/**
 * Starts the binary as a network server on a free port, on a new store holding `files` unless `data` names one.
 * `mode` replaces the arguments that make it listen. Its own requests carry its key, chosen or automatic.
 */
export const serve = (options) => serveWith(serverInChild, options);

/**
 * The same in this process, without `child`, `log` and `output`. What only a child can have asks for one: a `command`
 * such as `[BINARY]`, the `model`, or a variable that is not one of Inkwell's settings.
 */
export function openServer(options = {}) {
  const { command, model, env = {} } = options;
  const needsChild = command || model || Object.keys(env).some((name) => !name.startsWith("INKWELL_"));
  return serveWith(needsChild ? serverInChild : serverInProcess, options);
}

async function serveWith(start, options = {}) {
  const { files = {}, flags = [], env, model = false, command, data = tempFolder() } = options;
  const { mode = ["--transport", "http", "--port", "0"], cwd = tmpdir() } = options;
  const entries = join(data, "entries");
  writeFiles(entries, files);
  const args = ["--data-path", data, ...(model ? [] : NO_MODEL)];
  const server = await start([...mode, ...args, ...flags], { command, cwd, env: cleanEnv(env) });
  if (!server.child) afterTest(server.stop);
  const as = (key, headers) => httpClient(server.url, key, headers);
  const isAutomatic = Boolean(new AuthFolder(AUTH_PATH).recordedServer(server.url));
  const key = env?.INKWELL_API_KEY ?? (isAutomatic ? automaticKey() : undefined);
  return { ...server, data, entries, args, as, isAutomatic, ...as(key) };
}

async function serverInChild(args, { command = [BINARY], cwd, env }) {
  const child = spawn(command[0], [...command.slice(1), ...args], { cwd, env, stdio: "pipe" });
  const exited = new Promise((resolve) => child.once("close", resolve));
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  afterTest(() => stop("SIGKILL"));
  let [log, output] = ["", ""];
  child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  const url = await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      log += text;
      const found = /"url":"(http[^"]+)"/.exec(log);
      if (found) resolve(found[1]);
    });
    exited.then(() => reject(new Error(`The server ended: ${log}`)));
  });
  return { url, child, stop, log: () => log, output: () => output };
}

export const serveTeams = (options) => withTeams(serve, options);
export const openTeams = (options) => withTeams(openServer, options);

/** A server for teams. Its own requests carry the admin key; `addTeam` returns a client with the team's. */
async function withTeams(start, options = {}) {
  const env = { INKWELL_MULTI_TENANT: "1", INKWELL_ADMIN_API_KEY: ADMIN_KEY, ...options.env };
  const server = await start({ ...options, env });
  const admin = server.as(ADMIN_KEY);
  const addTeam = async (name) => server.as((await admin.ok("POST", "/admin/api/teams", { name })).api_key);
  return { ...server, ...admin, addTeam };
}

/** Loaded on first use, since that takes longer than most tests. */
export async function sdkOf(modern) {
  if (modern) return import("@modelcontextprotocol/client");
  const parts = ["index", "sse", "streamableHttp", "auth"].map(
    (name) => import(`@modelcontextprotocol/sdk/client/${name}.js`),
  );
  return Object.assign({}, ...(await Promise.all(parts)));
}

export function httpClient(url, key, more = {}) {
  const common = { ...(key && { authorization: `Bearer ${key}` }), ...more };

  /** A body that is no string is sent as JSON. */
  async function request(method, path, body, headers) {
    const isJson = body !== undefined && typeof body !== "string";
    const response = await fetch(url + path, {
      method,
      redirect: "manual",
      body: isJson ? JSON.stringify(body) : body,
      headers: { ...common, ...(isJson && { "content-type": "application/json" }), ...headers },
    });
    const text = await response.text();
    const json =
      text && response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, json };
  }

  async function ok(method, path, body) {
    const { status, text, json } = await request(method, path, body);
    if (status !== 200) throw new Error(`${method} ${path} answered ${status}: ${text}`);
    return json;
  }

  /** Follows a stream of events: `text()` is all so far, and `ended` resolves when the server ends it. */
  async function follow(path, init = {}) {
    const abort = new AbortController();
    afterTest(() => abort.abort());
    const headers = { ...common, ...init.headers };
    const response = await fetch(url + path, { ...init, headers, signal: abort.signal });
    let text = "";
    const ended = (async () => {
      for await (const part of response.body.pipeThrough(new TextDecoderStream())) text += part;
    })().catch(() => {});
    const events = (name) =>
      [...text.matchAll(new RegExp(`^event: ${name}\\ndata: (.*)\\n`, "gm"))].map(([, data]) => data);
    return { status: response.status, text: () => text, events, ended, leave: () => abort.abort() };
  }

  /** An official MCP client: 1.x, or with `modern` 2, which over `/mcp` speaks protocol 2026-07-28. */
  async function mcp({ sse = false, modern = false } = {}) {
    const sdk = await sdkOf(modern);
    const pinned = modern && !sse ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : undefined;
    const client = new sdk.Client({ name: "test-client", version: "1.0.0" }, pinned);
    const Transport = sse ? sdk.SSEClientTransport : sdk.StreamableHTTPClientTransport;
    afterTest(() => client.close());
    await client.connect(
      new Transport(new URL(sse ? "/sse" : "/mcp", url), { requestInit: { headers: common } }),
    );
    return callsOf(client);
  }

  const call = (name, args = {}) => ok("POST", `/api/${name}`, args);
  const note = (title, content, rest) => call("remember", { title, content, entry_type: "note", ...rest });
  return { key, request, ok, call, note, follow, mcp };
}
