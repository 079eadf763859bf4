import { chmodSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { closing } from "../base/async.ts";
import { invalid, isError } from "../base/errors.ts";
import { removePath, renamePath } from "../base/held-files.ts";
import { sparse } from "../base/sparse.ts";
import { writeState } from "../base/state-file.ts";
import { type CloneRecord, cloneCopiesIn, RECORD_FILE } from "./clone-copies.ts";
import { presenceOfData } from "./data-presence.ts";
import { DurableWriter, syncToDisk } from "./durable.ts";
import { withFolderLocks } from "./folder-locks.ts";
import { type Layout, layoutOf, MODEL_FILE } from "./layout.ts";
import type { Ledger } from "./ledger.ts";
import { Mirror } from "./mirror.ts";
import { presenceOfClone, presenceOfEntries, refuseAway } from "./presence.ts";
import { realPath } from "./real-path.ts";
import { VaultName } from "./vault-name.ts";

export interface BackupSource {
  layout: Layout;
  /** The `entries/` folder of each shared repository, by name. */
  shared: ReadonlyMap<string, string>;
  /** Saves the commits of the clone around these entries in `folder`. */
  saveCommits(entries: string, folder: string): Promise<CloneRecord | undefined>;
  /** The ledger that a store's writers use. */
  ledgerOf(layout: Layout): Promise<Ledger>;
}

const UNLOCKED_PASSES = 20;
const CANNOT_LOCK = ["EROFS", "EACCES", "EPERM", "ENOSPC", "EDQUOT"];

/** Copies all that cannot be rebuilt into `dest`, usable as a data path. Each store's copy is a consistent snapshot. */
export async function backUp(source: BackupSource, dest: string) {
  const { layout, shared } = source;
  refuseAway(presenceOfData(layout.data));
  refuseAway(presenceOfEntries(layout));
  for (const entries of shared.values()) refuseAway(presenceOfClone(layout, dirname(entries)));
  checkPaths(source, dest);
  const made = mkdirSync(dest, { recursive: true, mode: 0o700 });
  // Built in a subfolder, so that an interrupted backup does not look complete.
  const draft = join(dest, "incomplete");
  mkdirSync(draft);
  try {
    // The team registry is copied first, so that every team in it has its folder in the backup.
    if (existsSync(join(layout.data, "admin.db")))
      await copyDatabase(join(layout.data, "admin.db"), join(draft, "admin.db"));
    const mirrors = mirrorsOf(layout, draft);
    for (const [name, entries] of shared)
      mirrors.push(await mirrorOfRepository(source, entries, join(draft, "shared", name)));
    await copyStore(mirrors, await source.ledgerOf(layout), [layout.entries, ...shared.values()]);
    // The backup has the vault as its `entries/`, which must keep the vault's name to find its history.
    if (layout.isVault) {
      const { state } = layoutOf(draft);
      await new VaultName(layoutOf(draft)).saveAs(new VaultName(layout).value, new DurableWriter(state));
      removePath(state, { recursive: true, force: true });
    }
    const teams = teamsIn(layout);
    for (const team of teams) {
      const own = layoutOf(join(layout.data, "teams", team));
      const copies = mirrorsOf(own, join(draft, "teams", team));
      await copyStore(copies, await source.ledgerOf(own), [own.entries]);
      mirrors.push(...copies);
    }
    for (const mirror of mirrors) await mirror.syncToDisk();
    const folders = readdirSync(draft).filter((name) => name === "teams" || name === "shared");
    for (const folder of folders.map((name) => join(draft, name))) {
      for (const name of ["", ...readdirSync(folder)]) await syncToDisk(join(folder, name));
    }
    await syncToDisk(draft);
    for (const name of readdirSync(draft)) renamePath(join(draft, name), join(dest, name));
    removePath(draft, { recursive: true });
    for (const folder of [dest, dirname(dest)]) await syncToDisk(folder);

    const sizes = mirrors.flatMap((mirror) => mirror.sizes);
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    const skipped = mirrors.flatMap((mirror) => mirror.skipped);
    return {
      dest,
      files: sizes.length,
      bytes,
      ...sparse({ teams, skipped, other_vaults: new VaultName(layout).otherFolders }),
    };
  } catch (error) {
    removePath(made ? dest : draft, { recursive: true, force: true });
    throw error;
  }
}

function checkPaths({ layout, shared }: BackupSource, dest: string): void {
  if (![layout.data, layout.entries, ...shared.values()].some((folder) => existsSync(folder)))
    throw invalid(
      `There is nothing to back up at ${layout.data}; pass the --data-path that Inkwell runs with.`,
    );
  if (layout.isVault && !existsSync(layout.entries))
    throw invalid(`--entries-path ${layout.entries} does not exist; pass the path of a folder.`);
  const stats = statSync(dest, { throwIfNoEntry: false });
  if (stats && (!stats.isDirectory() || readdirSync(dest).some((name) => name !== "lost+found")))
    throw invalid(`--dest ${dest} exists and is not an empty folder; pass a new one.`);
  const { entries, history, index, state, data } = layout;
  const around = [entries, history, index, state, join(data, "teams"), ...shared.values()].find((folder) =>
    (realPath(dest) + sep).startsWith(realPath(folder) + sep),
  );
  if (around) throw invalid(`--dest ${dest} lies inside ${around}; pass a folder outside it.`);
}

function mirrorsOf({ data, entries, history, index, state }: Layout, to: string): Mirror[] {
  mkdirSync(join(to, "entries"), { recursive: true });
  return [
    new Mirror(entries, join(to, "entries"), [history, index, state]),
    new Mirror(history, join(to, "history")),
    ...["schema.json", MODEL_FILE].map((name) => new Mirror(join(data, name), join(to, name))),
  ];
}

/** The commits are saved first: if they were newer than the files, a restore would revert what they changed. */
async function mirrorOfRepository(source: BackupSource, entries: string, to: string): Promise<Mirror> {
  mkdirSync(join(to, "entries"), { recursive: true });
  // A backup's own copy has its commits beside it already.
  if (cloneCopiesIn(source.layout).some(({ folder }) => folder === dirname(entries)))
    return new Mirror(dirname(entries), to);
  const record = await source.saveCommits(entries, to);
  if (record) writeState(join(to, RECORD_FILE), record);
  for (const name of readdirSync(to)) await syncToDisk(join(to, name));
  return new Mirror(entries, join(to, "entries"));
}

function teamsIn({ data }: Layout): string[] {
  const folder = join(data, "teams");
  const isFolder = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory();
  return isFolder("") ? readdirSync(folder).filter(isFolder).sort() : [];
}

/** Copies once without the lock, then again with it, so that writers wait only for what changed in between. */
async function copyStore(mirrors: Mirror[], opened: Ledger, folders: string[]): Promise<void> {
  await using ledger = closing(opened);
  const pass = async () => {
    let differed = false;
    for (const mirror of mirrors) differed = (await mirror.update()) || differed;
    return differed;
  };
  let locked = false;
  await pass();
  await ledger
    .withLock(() => {
      locked = true;
      return withFolderLocks(folders, pass);
    })
    .catch(async (error) => {
      if (locked || !isError(error, CANNOT_LOCK)) throw error;
      // A read-only or full disk cannot be locked. A pass that finds no change also proves consistency.
      for (let passes = 0; await pass(); passes++) if (passes === UNLOCKED_PASSES) throw error;
    });
}

async function copyDatabase(from: string, to: string): Promise<void> {
  await using db = closing(new DatabaseSync(from, { readOnly: true }));
  db.exec("PRAGMA busy_timeout = 10000");
  db.prepare("VACUUM INTO ?").run(to);
  chmodSync(to, statSync(from).mode & 0o777);
  await syncToDisk(to);
}
