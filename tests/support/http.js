import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as modernSdk from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { AuthFolder } from "../../src/remote/auth-folder.ts";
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
 * Starts a network server on a free port, on a new store holding `files` unless `data` names one.
 * `mode` replaces the arguments that make it listen. Its own requests carry its key, chosen or automatic.
 */
export async function serve(options = {}) {
  const { files = {}, flags = [], env, model = false, command = [BINARY], data = tempFolder() } = options;
  const { mode = ["--transport", "http", "--port", "0"], cwd = tmpdir() } = options;
  const entries = join(data, "entries");
  writeFiles(entries, files);
  const args = ["--data-path", data, ...(model ? [] : NO_MODEL)];
  const child = spawn(command[0], [...command.slice(1), ...mode, ...args, ...flags], {
    cwd,
    env: cleanEnv(env),
    stdio: "pipe",
  });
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
  const as = (key, headers) => httpClient(url, key, headers);
  const isAutomatic = Boolean(new AuthFolder(AUTH_PATH).recordedServer(url));
  const key = env?.INKWELL_API_KEY ?? (isAutomatic ? automaticKey() : undefined);
  return {
    url,
    data,
    entries,
    args,
    child,
    stop,
    log: () => log,
    output: () => output,
    as,
    isAutomatic,
    ...as(key),
  };
}

/** A server for teams. Its own requests carry the admin key; `addTeam` returns a client with the team's. */
export async function serveTeams(options = {}) {
  const env = { INKWELL_MULTI_TENANT: "1", INKWELL_ADMIN_API_KEY: ADMIN_KEY, ...options.env };
  const server = await serve({ ...options, env });
  const admin = server.as(ADMIN_KEY);
  const addTeam = async (name) => server.as((await admin.ok("POST", "/admin/api/teams", { name })).api_key);
  return { ...server, ...admin, addTeam };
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
    const sdk = modern ? modernSdk : { Client, SSEClientTransport, StreamableHTTPClientTransport };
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
