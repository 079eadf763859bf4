import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { readState } from "../base/state-file.ts";
import type { Layout } from "./layout.ts";

// A backup has a copy of each shared repository in `shared/<name>/`: `entries/`, its commits, and a record.

export const BUNDLE_FILE = "commits.bundle";
export const RECORD_FILE = "clone.json";

/** Backups made by the first release have no record. */
export interface CloneRecord {
  /** Without credentials; empty if the clone had no remote. */
  remote?: string;
  /** The clone's HEAD, and the newest of its commits that the remote had. */
  commit?: string;
  synced?: string;
  /** The clone that has taken in this copy, relative to the copy. */
  restoredTo?: string;
}

export interface CloneCopy extends CloneRecord {
  name: string;
  folder: string;
}

export function cloneCopiesIn({ data }: Layout): CloneCopy[] {
  const top = join(data, "shared");
  const isCopy = (name: string) =>
    existsSync(join(top, name, "entries")) && !existsSync(join(top, name, ".git"));
  return (existsSync(`${top}/`) ? readdirSync(top).filter(isCopy) : []).map((name) => {
    const folder = join(top, name);
    return { ...readState<CloneRecord>(join(folder, RECORD_FILE)), name, folder };
  });
}

/** Where the copy's entries are now: in the clone that took them in, else in the copy. */
export function entriesOfCopy({ folder, restoredTo }: CloneCopy): string {
  const clone = restoredTo && resolve(folder, restoredTo);
  return join(clone && existsSync(join(clone, ".git")) ? clone : folder, "entries");
}

/** By name, for a store without sync. */
export function backedUpRepositories(layout: Layout): Map<string, string> {
  return new Map(cloneCopiesIn(layout).map((copy) => [copy.name, entriesOfCopy(copy)]));
}
