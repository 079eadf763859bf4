import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { makePrivateFolder } from "../base/private-files.ts";
import type { Knowledge, SharedRoots } from "../knowledge/knowledge.ts";
import { isCompiled } from "../runtime/assets.ts";
import { ownCommand } from "../runtime/own-command.ts";
import { FLAG_LIST } from "../settings/definitions.ts";
import { expandPath } from "../settings/flags.ts";
import { portableText, variableOf, variablesOf } from "../settings/forwarding.ts";
import type { Settings } from "../settings/settings.ts";
import { type CloneCopy, cloneCopiesIn, entriesOfCopy } from "../store/clone-copies.ts";
import type { Layout } from "../store/layout.ts";
import { presenceOfClone } from "../store/presence.ts";
import { realPath } from "../store/real-path.ts";
import type { PushCommand } from "../sync/exit-push.ts";
import { locate } from "../sync/locations.ts";
import { ENTRIES } from "../sync/paths.ts";
import { locationOfCopy } from "../sync/restore-copy.ts";
import { routeOf } from "../sync/routing.ts";
import { Sync } from "../sync/sync.ts";

/** Returns the shared folders that the store must also read, and a function to start syncing them. */
export async function prepareSync(settings: Settings, layout: Layout) {
  const { locations, routes } = await locate(settings, layout, expandPath);
  const folders = new Map(locations.map(({ name, path }) => [name, join(path, ENTRIES)]));
  if (locations.some(({ path }) => dirname(path) === layout.clones)) makePrivateFolder(layout.clones);
  // Only a folder that exists can be watched.
  for (const { path } of locations)
    if (!presenceOfClone(layout, path).absence()) mkdirSync(join(path, ENTRIES), { recursive: true });
  const copies: [repository: string, CloneCopy][] = [];
  for (const copy of cloneCopiesIn(layout)) {
    const location = await locationOfCopy(copy, locations);
    if (location) copies.push([location.name, copy]);
    else folders.set(folders.has(copy.name) ? `${copy.name}-backup` : copy.name, entriesOfCopy(copy));
  }
  const shared: SharedRoots = { folders, route: (catalog, entry) => routeOf(routes, catalog, entry) };
  const start = async (knowledge: Knowledge) => {
    const sync = new Sync(knowledge, locations, routes, pushCommandOf(settings));
    await sync.start(copies, settings.syncInterval);
    return sync;
  };
  return { shared, start };
}

/** None on Windows, which has no `sh`, and in a program that only uses Inkwell as a library. */
function pushCommandOf(settings: Settings): PushCommand | undefined {
  const command = ownCommand();
  const isOwnProcess = isCompiled || realPath(process.argv[1] ?? "") === realPath(command.at(-1) ?? "");
  if (process.platform === "win32" || !isOwnProcess) return undefined;
  // In the environment, since any user on the machine can read a command line.
  const chosen = FLAG_LIST.flatMap(([key, { fallback }]) =>
    settings[key] === fallback ? [] : [[variableOf(key), portableText(key, settings[key])]],
  );
  const overridden = new Set(FLAG_LIST.flatMap(([key, flag]) => variablesOf(key, flag)));
  const inherited = Object.entries(process.env).filter(([name]) => !overridden.has(name));
  return { words: [...command, "sync", "push"], env: Object.fromEntries([...inherited, ...chosen]) };
}
