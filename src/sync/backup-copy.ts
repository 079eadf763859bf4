import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ignoring } from "../base/errors.ts";
import { GitFailure, withoutCredentials } from "../git/failure.ts";
import { gitText, runGit } from "../git/run.ts";
import { BUNDLE_FILE, type CloneRecord } from "../store/clone-copies.ts";
import { configAt } from "./git/clone.ts";
import { upstreamOf } from "./git/remote.ts";
import { syncedRef } from "./remote-changes.ts";

/** The address that a clone syncs with, without credentials. */
export async function remoteOfClone(path: string): Promise<string | undefined> {
  const upstream = await upstreamAt(path);
  return upstream && withoutCredentials(upstream.url);
}

async function upstreamAt(path: string) {
  return upstreamOf(await configAt(path), await text(path, "branch", "--show-current"));
}

/**
 * Saves a clone's commits in `folder`, so that a restore can tell what was never pushed. Git's own folder is not
 * copied, since its configuration may hold a token. None if git cannot read the clone: its files are saved anyway.
 */
export async function saveCommits(entries: string, folder: string): Promise<CloneRecord | undefined> {
  const path = dirname(entries);
  return existsSync(join(path, ".git")) ? bundle(path, folder).catch(ignoring(GitFailure)) : undefined;
}

async function bundle(path: string, folder: string): Promise<CloneRecord> {
  const commitOf = async (name: string) =>
    (await text(path, "rev-list", "--ignore-missing", "--max-count=1", name, "--")) || undefined;
  const upstream = await upstreamAt(path);
  const record = { remote: upstream ? withoutCredentials(upstream.url) : "" };
  const commit = await commitOf("HEAD");
  if (!commit || (await text(path, "rev-parse", "--is-shallow-repository")) === "true") return record;
  await runGit(path, ["bundle", "create", join(folder, BUNDLE_FILE), "HEAD"]);
  const synced = upstream && (await commitOf(syncedRef(upstream)));
  return { ...record, commit, synced: synced && (await text(path, "merge-base", commit, synced)) };
}

const text = (path: string, ...args: string[]) => gitText(path, args);
