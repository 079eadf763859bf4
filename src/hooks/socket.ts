import { rmSync, unlink } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { attempt, fromFailure, invalid, ioError, isError, isSystemError, toFailure } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { stderrLog } from "../base/log.ts";
import { VERSION } from "../base/version.ts";
import { currentProjectAt } from "../git/repository.ts";
import type { Service } from "../operations/service.ts";
import { portableText } from "../settings/forwarding.ts";
import { modelFor } from "../settings/model-file.ts";
import type { Settings } from "../settings/settings.ts";
import { checkoutFolderFor } from "../wiring/checkout.ts";
import { type Address, listedAddresses, newAddress, publish } from "./addresses.ts";

export type Reader = Pick<Service, "call" | "close">;

// The agent's MCP server already has the index and model in memory; loading them is far too slow for a hook.
// So each stdio server answers reads on a socket or named pipe. It first sends a greeting line that identifies
// its store. After that each line is a JSON request or reply.

/** If no server greets in time (it may be suspended or busy), the hook opens the store itself. */
const GREETING_MS = 250;
/** Of a stranger's first line, no more than this is kept in memory. */
const LONGEST_FIRST_LINE = 65_536;

/**
 * Includes every setting that decides which entries a store holds, and where queries are sent. A server opens the
 * `.inkwell/` of any worktree on demand, but another repository's is left to that one's server.
 */
function greetingOf(settings: Settings, folder: string): string {
  const { dataPath, entriesPath, syncRepo, syncConfig } = settings;
  const { provider, url, model } = modelFor(settings);
  return JSON.stringify([
    VERSION,
    dataPath,
    entriesPath,
    syncRepo && portableText("syncRepo", syncRepo),
    syncConfig,
    checkoutFolderFor(settings, folder) && currentProjectAt(folder)?.name,
    provider === "openai" && [url, model],
  ]);
}

/** Serves hooks until the process exits. If it cannot listen, hooks open the store themselves. */
export function listenForHooks(service: Service, settings: Settings, folder: string): void {
  const address = attempt(newAddress, isSystemError);
  if (!address) return;
  // Connecting removes the listings of killed servers.
  for (const other of attempt(listedAddresses, isSystemError) ?? []) connectOrRemove(other).unref().end();
  const server = createServer((socket) => serveHook(socket, service, greetingOf(settings, folder), address));
  server.on("error", () => {}).unref();
  // Unless it is listed, no hook finds it.
  server.listen(address.path, () => attempt(() => publish(address), isSystemError));
  process.once("exit", () => rmSync(address.file, { force: true }));
}

function serveHook(socket: Socket, service: Service, greeting: string, { passwords }: Address): void {
  socket.unref().on("error", () => {});
  let isTrusted = !passwords;
  const greet = () => socket.write(`${passwords?.server ?? ""}${greeting}\n`);
  if (isTrusted) greet();
  onLines(socket, async (line) => {
    if (isTrusted) return socket.write(`${JSON.stringify(await reply(service, line))}\n`);
    isTrusted = line === passwords?.hook;
    return isTrusted ? greet() : socket.destroy();
  });
}

async function reply(service: Service, line: string): Promise<object> {
  try {
    const { name, args, caller } = JSON.parse(line);
    const { findOperation } = await import("../operations/index.ts");
    return findOperation(name)?.effect === "reads"
      ? { result: await service.call(name, args, caller) }
      : toFailure(invalid("Hooks only read."));
  } catch (error) {
    return toFailure(error);
  }
}

/** Connects to the first running server that has this store open. */
export function connectToServer(settings: Settings, folder: string): Promise<Reader | undefined> {
  return new Promise((resolve) => {
    const addresses = listedAddresses();
    let left = addresses.length;
    if (left === 0) return resolve(undefined);
    setTimeout(() => resolve(undefined), GREETING_MS);
    for (const address of addresses) {
      const { passwords } = address;
      const socket = connectOrRemove(address).on("close", () => --left === 0 && resolve(undefined));
      if (passwords) socket.write(`${passwords.hook}\n`);
      let onLine = (line: string): unknown => {
        const password = passwords?.server ?? "";
        if (line === password + greetingOf(settings, folder)) return resolve({ call, close });
        if (line.startsWith(password)) warnOfOtherVersion(line.slice(password.length), settings);
        return socket.destroy();
      };
      const close = async () => void socket.destroy();
      const call: Reader["call"] = (name, args, caller) =>
        new Promise((answer, fail) => {
          onLine = (line) => {
            const { result, ...failure } = JSON.parse(line);
            return result ? answer(result) : fail(fromFailure(failure));
          };
          socket.once("close", () => fail(ioError("The server has stopped; restart your agent.")));
          socket.write(`${JSON.stringify({ name, args, caller })}\n`);
        });
      socket.setMaxListeners(0);
      onLines(socket, (line) => onLine(line));
    }
  });
}

/** Every version's greeting starts with the version and the data path. */
function warnOfOtherVersion(greeting: string, { dataPath }: Settings): void {
  const [version, path] = [parseJson(greeting)].flat();
  if (path !== dataPath || version === VERSION) return;
  stderrLog(
    "warn",
    `A running server is Inkwell ${version}, so this hook of ${VERSION} does without it, which is slower; run the same version for both, and restart your agent.`,
  );
}

function connectOrRemove({ file, path }: Address): Socket {
  return connect(path).on("error", (error) => {
    if (isError(error, ["ECONNREFUSED", "ENOENT"])) unlink(file, () => {});
  });
}

function onLines(socket: Socket, onLine: (line: string) => unknown): void {
  let [rest, isFirst] = ["", true];
  socket.setEncoding("utf8").on("data", (text) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    isFirst &&= lines.length === 0;
    if (isFirst && rest.length > LONGEST_FIRST_LINE) socket.destroy();
    for (const line of lines) if (!socket.destroyed) onLine(line);
  });
}
