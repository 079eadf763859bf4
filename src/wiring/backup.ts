import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Postgres } from "../base/postgres.ts";
import { expandPath } from "../settings/flags.ts";
import type { Settings } from "../settings/settings.ts";
import { backUp } from "../store/backup.ts";
import { backedUpRepositories } from "../store/clone-copies.ts";
import { type Layout, layoutOf } from "../store/layout.ts";
import { saveCommits } from "../sync/backup-copy.ts";
import { locate } from "../sync/locations.ts";
import { ENTRIES } from "../sync/paths.ts";
import { createBackend } from "./backend.ts";

export async function backUpStore(settings: Settings, dest: string) {
  const layout = layoutOf(settings.dataPath, settings.entriesPath);
  const copy = async (database?: Postgres) => {
    const ledgerOf = async (own: Layout) => (await createBackend(settings, own, database)).ledger;
    return backUp({ layout, shared: await sharedFolders(settings, layout), saveCommits, ledgerOf }, dest);
  };
  if (settings.backend !== "postgres" || !existsSync(layout.data)) return copy();
  return (await import("./postgres.ts")).withTeams(settings, dest, copy);
}

/** The clones to back up, since they may hold unpushed entries: those configured, and any in the data path. */
async function sharedFolders(settings: Settings, layout: Layout) {
  const { locations } = await locate(settings, layout, expandPath);
  const { clones } = layout;
  const unnamed = (existsSync(clones) ? readdirSync(clones) : [])
    .map((name) => ({ name, path: join(clones, name) }))
    .filter(({ path }) => existsSync(join(path, ENTRIES)) && !locations.some((named) => named.path === path));
  const folders = new Map([...locations, ...unnamed].map(({ name, path }) => [name, join(path, ENTRIES)]));
  for (const [name, entries] of backedUpRepositories(layout))
    if (![...folders.values()].includes(entries))
      folders.set(folders.has(name) ? `${name}-backup` : name, entries);
  return folders;
}
