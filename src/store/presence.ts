import { lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, ioError, isSystemError } from "../base/errors.ts";
import { namesIn } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { makePrivateFolder } from "../base/private-files.ts";
import { readState, writeState } from "../base/state-file.ts";
import type { Layout } from "./layout.ts";

/** Where a folder's identity is kept between processes. */
export interface PresenceRecord {
  read(): string | undefined;
  write(identity: string): void;
}

interface PresenceOptions {
  record?: PresenceRecord;
  /** Whether a folder with another identity is this one, as after a remount or a restore, or was meant to replace it. */
  isGenuine?(path: string): boolean;
  /** Completes "to start afresh, …". */
  afresh: string;
}

/**
 * Detects a folder that is "away", as on an unmounted drive: it once had content, and is now missing or is an
 * empty folder with another inode (the mount point). Anything written there would be hidden by the next mount.
 */
export class FolderPresence {
  readonly path: string;
  readonly #options: PresenceOptions;
  /** The folder's identity when it was last seen with something in it. */
  #known: string | undefined;
  #recorded: string | undefined;

  constructor(path: string, options: PresenceOptions) {
    this.path = path;
    this.#options = options;
  }

  get isKnown(): boolean {
    if (this.#known === undefined) this.#known = this.#recorded = this.#options.record?.read();
    return this.#known !== undefined;
  }

  /** Why the folder cannot be used and what to do, if it is away. */
  absence(): string | undefined {
    const { isGenuine = hasContent, afresh } = this.#options;
    const [wasKnown, identity] = [this.isKnown, identityOf(this.path)];
    if (identity && identity === this.#recorded) return undefined;
    if (identity && isGenuine(this.path)) return void this.#record(identity);
    if (!wasKnown && identity && hasContent(this.path)) this.#known = identity;
    if (!wasKnown || identity === this.#known) return undefined;
    return `${this.path} is away: ${identity ? "an empty folder stands in its place" : "there is no such folder now"}; mount its drive or move it back (to start afresh, ${afresh}).`;
  }

  #record(identity: string): void {
    this.#known = this.#recorded = identity;
    // On a read-only disk it is kept in memory only.
    attempt(() => this.#options.record?.write(identity), isSystemError);
  }
}

function recordIn(stateFolder: string, folder: string): PresenceRecord {
  const path = join(stateFolder, `folder-${shortHash(folder)}.json`);
  return {
    read: () => readState<{ identity: string }>(path).identity,
    write(identity) {
      makePrivateFolder(stateFolder);
      writeState(path, { identity });
    },
  };
}

export const makeEntriesIn = (folder: string) => `run: mkdir -p "${join(folder, "entries")}"`;

/** A clone in the data path is there whenever that is, so one that is missing at the start is cloned again. */
export function presenceOfClone({ clones, state }: Layout, path: string): FolderPresence {
  const record = dirname(path) === clones ? undefined : recordIn(state, path);
  return new FolderPresence(path, { record, afresh: makeEntriesIn(path) });
}

/** Nothing for a plain `entries/` in the data path, which cannot be away while the data path is there. */
export function presenceOfEntries({ data, entries, isVault, state }: Layout): FolderPresence | undefined {
  const presence = new FolderPresence(entries, {
    record: recordIn(state, entries),
    afresh: "save any note in a folder there",
  });
  if (isVault) return presence;
  const stats = lstatSync(entries, { throwIfNoEntry: false });
  const isElsewhere =
    stats && (stats.isSymbolicLink() || stats.dev !== statSync(data).dev || presence.isKnown);
  return isElsewhere ? presence : undefined;
}

export function refuseAway(presence: FolderPresence | undefined): void {
  const absence = presence?.absence();
  if (absence) throw ioError(absence);
}

/** A folder's device and inode, which a rename keeps and a copy does not; none if it is unreachable. */
export function identityOf(path: string): string | undefined {
  const stats = attempt(() => statSync(path, { bigint: true }), isSystemError);
  return stats?.isDirectory() ? `${stats.dev}:${stats.ino}` : undefined;
}

export function hasContent(path: string): boolean {
  return namesIn(path).some((name) => !name.startsWith(".") && name !== "lost+found");
}
