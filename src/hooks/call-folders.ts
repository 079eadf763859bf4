// An MCP call does not say where its agent works, or in which conversation, but the hook before it is told. The hook
// leaves that in a file named after the call, and the server takes it from there. Changing the call's arguments
// instead would need the hook to allow the call.
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../base/private-files.ts";
import { readState } from "../base/state-file.ts";
import { DAY_MS } from "../base/time.ts";
import { currentProjectAt, realOrGiven } from "../git/repository.ts";
import { userCacheFolder } from "../runtime/assets.ts";

/** A call waits while the user is asked for permission. One that is refused never comes. */
const KEPT_MS = DAY_MS;

/** Enough to tell calls apart. A client may add other arguments, or change their types, after the hook. */
const TELLING_ARGUMENTS = ["title", "content", "query", "entry_id", "resource"];

export interface Call {
  /** The folder that the client, and so its server, was started in. */
  start: string;
  operation: string;
  args: unknown;
}

const callsFolder = () => join(userCacheFolder(), "calls");

function nameOf({ start, operation, args }: Call): string {
  const values = TELLING_ARGUMENTS.map((key) => String(Object(args)[key] ?? ""));
  // Agents in any repository may make the same read, but a write's text is its own.
  const repository = Object(args).content ? "" : (currentProjectAt(start)?.name ?? realOrGiven(start));
  return shortHash(JSON.stringify([repository, operation, values]));
}

/** Where a call comes from. */
export interface Origin {
  folder: string;
  conversation?: string;
}

export function announceCall(call: Call, origin: Origin): void {
  mkdirSync(callsFolder(), { recursive: true, mode: PRIVATE_FOLDER });
  for (const { path, time } of announcements(""))
    if (Date.now() - time > KEPT_MS) rmSync(path, { force: true });
  // Two agents in different worktrees may make the same call at once, so each folder has its own file.
  const path = join(callsFolder(), `${nameOf(call)}-${shortHash(origin.folder)}`);
  writeFileSync(path, JSON.stringify(origin), { mode: PRIVATE_FILE });
}

/** What a hook last announced for this call, if any did. It is given out once. */
export function takeOriginOf(call: Call): Partial<Origin> {
  if (!existsSync(callsFolder())) return {};
  const [newest] = announcements(nameOf(call)).sort((a, b) => b.time - a.time);
  const origin = newest ? readState<Origin>(newest.path) : {};
  if (newest) rmSync(newest.path, { force: true });
  return origin;
}

function announcements(prefix: string): { path: string; time: number }[] {
  const names = namesIn(callsFolder());
  return names
    .filter((name) => name.startsWith(prefix))
    .map((name) => join(callsFolder(), name))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
}
