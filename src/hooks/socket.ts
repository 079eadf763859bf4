import { rmSync, unlink } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { messageOf, systemCode } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { currentProjectAt } from "../git/repository.ts";
import type { Service } from "../operations/service.ts";
import { portableText } from "../settings/forwarding.ts";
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
  const { dataPath, entriesPath, syncRepo, syncConfig, ...model } = settings;
  return JSON.stringify([
    VERSION,
    dataPath,
    entriesPath,
    syncRepo && portableText("syncRepo", syncRepo),
    syncConfig,
    checkoutFolderFor(settings, folder) && currentProjectAt(folder)?.name,
    model.embeddingProvider === "openai" && [model.embeddingUrl, model.embeddingModel],
  ]);
}

/** Serves hooks until the process exits. Failures are ignored: hooks then open the store themselves. */
export function listenForHooks(service: Service, settings: Settings, folder: string): void {
  try {
    const address = settings.url ? undefined : newAddress();
    if (!address) return;
    // Connecting removes the listings of killed servers.
    for (const other of listedAddresses()) connectOrRemove(other).unref().end();
    const server = createServer((socket) =>
      serveHook(socket, service, greetingOf(settings, folder), address),
    );
    server.on("error", () => {}).unref();
    server.listen(address.path, () => {
      try {
        publish(address);
      } catch {
        server.close();
      }
    });
    process.once("exit", () => rmSync(address.file, { force: true }));
  } catch {}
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
      : { error: "Hooks only read." };
  } catch (error) {
    return { error: messageOf(error) };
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
      let onLine = (line: string): unknown =>
        line === (passwords?.server ?? "") + greetingOf(settings, folder)
          ? resolve({ call, close })
          : socket.destroy();
      const close = async () => void socket.destroy();
      const call: Reader["call"] = (name, args, caller) =>
        new Promise((answer, fail) => {
          onLine = (line) => {
            const { result, error } = JSON.parse(line);
            return result ? answer(result) : fail(new Error(error));
          };
          socket.once("close", () => fail(new Error("The server has stopped.")));
          socket.write(`${JSON.stringify({ name, args, caller })}\n`);
        });
      socket.setMaxListeners(0);
      onLines(socket, (line) => onLine(line));
    }
  });
}

function connectOrRemove({ file, path }: Address): Socket {
  return connect(path).on("error", (error) => {
    const isDead = ["ECONNREFUSED", "ENOENT"].includes(systemCode(error) ?? "");
    if (isDead) unlink(file, () => {});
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
