import { execFileSync, spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { executableName } from "../../scripts/targets.ts";
import { removePath } from "../../src/base/held-files.ts";
import { findOperation } from "../../src/operations/index.ts";
import { clientInProcess, commandInProcess } from "./in-process.js";

export const ROOT = join(import.meta.dirname, "../..");
/** Tests that need modes, signals, symlinks, `sh` or the deletion of open files skip there. */
export const IS_WINDOWS = process.platform === "win32";
export const BINARY = join(ROOT, "dist", executableName(process));
const deno = IS_WINDOWS ? "node_modules/deno/deno.exe" : "node_modules/.bin/deno";
export const DENO = [join(ROOT, deno), "run", "-A", join(ROOT, "src/main.ts")];
/** For tests that do not search by meaning: it saves loading the model. */
export const NO_MODEL = ["--embedding-provider", "none"];

/** Where the tests' servers keep the automatic key, in place of the home of whoever runs them. */
export const AUTH_PATH = join(tmpdir(), `inkwell-test-auth-${crypto.randomUUID()}`);

const cleanups = [];

/** Runs after the current test, last added first. */
export function afterTest(cleanup) {
  cleanups.push(cleanup);
}

export async function runCleanups() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  removePath(AUTH_PATH, { recursive: true, force: true });
}

export function tempFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "inkwell-test-")));
  afterTest(() => removePath(folder, { recursive: true, force: true }));
  return folder;
}

/** A folder of public data that is kept outside the project; nothing where it is absent, and the test skips. */
export function outsideData(path) {
  const folder = join(process.env.INKWELL_TEST_DATA ?? join(ROOT, "../shared/data"), path);
  if (existsSync(folder)) return folder;
  console.warn(`Skipping the tests that need ${path}: set INKWELL_TEST_DATA to the folder that holds it.`);
  return undefined;
}

/** Returns `isThere`, so that tests can skip. Under CI on Linux, where `.ci/run` installs the program, its absence is a failure. */
export function requiredInCi(isThere, message) {
  if (!isThere && process.env.CI === "true" && process.platform === "linux")
    throw new Error(`Under CI no test may skip for this: ${message}.`);
  if (!isThere) console.warn(`Skipping some tests: ${message}.`);
  return Boolean(isThere);
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Every file under a folder, by relative path with slashes. As latin1, equal text means equal bytes. */
export function readFiles(folder, encoding = "utf8") {
  const found = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = found.filter((item) => item.isFile()).map((item) => join(item.parentPath, item.name));
  return Object.fromEntries(
    paths.sort().map((path) => [relative(folder, path).replaceAll(sep, "/"), readFile(path, encoding)]),
  );
}

/** Closing one of SQLite's files would drop the locks that a store in this process has on it, so a child reads those. */
function readFile(path, encoding) {
  if (IS_WINDOWS || !/\.(?:db|db-shm|lock)$/.test(path)) return readFileSync(path, encoding);
  return execFileSync("cat", [path], { encoding, maxBuffer: 2 ** 30 });
}

/** The environment without the settings of whoever runs the tests. */
export function cleanEnv(extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(INKWELL_|ENGRAM_|CLAUDE_|GIT_DIR|OPENAI_)/.test(name),
  );
  return { ...Object.fromEntries(inherited), INKWELL_AUTH_PATH: AUTH_PATH, ...extra };
}

/** Runs a command line to its end, in a child process. */
export function run(args, { command = [BINARY], cwd = tmpdir(), env, input = "" } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], { cwd, env: cleanEnv(env) });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve, reject) =>
    child.on("error", reject).on("close", (status) => resolve({ ...output, status })),
  );
}

/** The same in this process, which is several times faster. A `command` such as `[BINARY]`, or another `HOME`, asks for a child. */
export function execute(args, { command, cwd = tmpdir(), env, input = "" } = {}) {
  // Bun reads the home folder once, at its start.
  if (command || env?.HOME) return run(args, { command, cwd, env, input });
  return commandInProcess(args, { cwd, env: cleanEnv(env), input });
}

/** Starts a stdio server and connects an official client: 1.x, or with `modern` 2 at protocol 2026-07-28. */
export async function connect(args, { command = [BINARY], cwd = tmpdir(), env, modern = false } = {}) {
  const launch = { command: command[0], args: [...command.slice(1), ...args], cwd, env: cleanEnv(env) };
  const info = { name: "test-client", version: "1.0.0" };
  const { Client } = await import(`@modelcontextprotocol/${modern ? "client" : "sdk/client/index.js"}`);
  const stdio = await import(`@modelcontextprotocol/${modern ? "client/stdio" : "sdk/client/stdio.js"}`);
  const client = new Client(
    info,
    modern ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : undefined,
  );
  const transport = new stdio.StdioClientTransport(launch);
  await client.connect(transport);
  afterTest(() => client.close());
  return { ...callsOf(client), pid: transport.pid };
}

/**
 * The same calls on a store in this process, with no MCP between and no socket for hooks. What only a child can have
 * asks for one: a `command` such as `[BINARY]`, an `env` or a `modern` client.
 */
export async function openAgent(args, { cwd = tmpdir(), ...ofChild } = {}) {
  if (Object.values(ofChild).some(Boolean)) return connect(args, { cwd, ...ofChild });
  const client = await clientInProcess(args, { cwd });
  afterTest(() => client.close());
  return callsOf(client);
}

/** Every result that a test sees must fit its operation's output, and have no field that the output lacks. */
export function expectDeclaredResult(name, value) {
  const parsed = findOperation(name).output().parse(value);
  if (!isDeepStrictEqual(parsed, value))
    throw new Error(`${name} has undeclared fields: ${JSON.stringify(value)}`);
}

/** `call` expects success and `refusal` a failure; both return the parsed JSON. `attempt` takes either. */
export function callsOf(client) {
  const attempt = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const value = JSON.parse(content[0].text);
    if (!isError) expectDeclaredResult(name, value);
    return { failed: Boolean(isError), value };
  };
  const expecting = (failure) => async (name, args) => {
    const { failed, value } = await attempt(name, args);
    if (failed !== failure)
      throw new Error(`${name} ${failed ? "failed" : "did not fail"}: ${JSON.stringify(value)}`);
    return value;
  };
  const call = expecting(false);
  const note = (title, content, more) => call("remember", { title, content, entry_type: "note", ...more });
  return { client, attempt, call, refusal: expecting(true), note, close: () => client.close() };
}

/** A new store holding `files`, with an agent on it. With `model` it has the bundled one, in the binary. */
export async function openStore({ files = {}, flags = [], model = false, ...options } = {}) {
  const data = tempFolder();
  const entries = join(data, "entries");
  writeFiles(entries, files);
  const args = ["--data-path", data, ...(model ? [] : NO_MODEL), ...flags];
  return { data, entries, args, ...(await (model ? connect : openAgent)(args, options)) };
}

/** Retries until `check` stops throwing. */
export async function eventually(check, patience = 20_000) {
  for (const deadline = Date.now() + patience; ; await Bun.sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
