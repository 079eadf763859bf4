// Where stdio servers wait for hooks. Each is listed in a folder that is private to its user.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { userCacheFolder } from "../runtime/assets.ts";

export interface Address {
  /** The listing: a Unix socket, or a file with the other fields. */
  file: string;
  path: string;
  /**
   * For a name outside the folder, which other users can connect to, and can take once the server has gone.
   * The hook says one and the server replies with the other, and neither says anything else until then.
   * Whoever takes a dead server's name learns only the first, which no longer opens anything.
   */
  passwords?: { hook: string; server: string };
}

/** The lowest limit of any system; some silently truncate a longer path. */
const LONGEST_SOCKET_PATH = 103;

/** Windows has named pipes, and Linux has sockets without a file. */
const PUBLIC_PREFIX: Record<string, string> = { win32: "\\\\.\\pipe\\", linux: "\0" };

const folder = () => join(userCacheFolder(), "servers");

export function newAddress(): Address | undefined {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  const file = join(folder(), `${process.pid}-${Math.random().toString(36).slice(2, 6)}`);
  if (process.platform !== "win32" && Buffer.byteLength(file) <= LONGEST_SOCKET_PATH)
    return { file, path: file };
  const prefix = PUBLIC_PREFIX[process.platform];
  if (!prefix) return undefined;
  const passwords = { hook: crypto.randomUUID(), server: crypto.randomUUID() };
  return { file: `${file}.json`, path: `${prefix}inkwell-${crypto.randomUUID()}`, passwords };
}

/** Call it only once the server holds the name. */
export function publish({ file, path, passwords }: Address): void {
  if (passwords) writeFileSync(file, JSON.stringify({ path, passwords }), { mode: 0o600 });
}

export function listedAddresses(): Address[] {
  return (existsSync(folder()) ? readdirSync(folder()) : []).flatMap((name) => {
    const file = join(folder(), name);
    if (!name.endsWith(".json")) return { file, path: file };
    // The file is gone if its server has just stopped.
    const listed = attempt(() => parseJson<Address>(readFileSync(file, "utf8")), isSystemError);
    return listed?.path && listed.passwords ? { ...listed, file } : [];
  });
}
