import { isUuid, shortHash } from "../base/hash.ts";
import { clip } from "../base/text.ts";
import { idFromPath, titleOf } from "../entry/entry.ts";
import { parseFile } from "../entry/parse.ts";
import type { Version } from "../knowledge/read/index.ts";
import { pathInRoot, rootOf } from "../store/root.ts";
import { type Commit, commitsIn } from "./git/changes.ts";
import type { Clone } from "./git/clone.ts";
import { readBlobs } from "./git/objects.ts";
import { ENTRIES, inRepository, isEntryChange, underEntries } from "./paths.ts";
import { keyOf, type SharedFolder } from "./shared-folder.ts";

/** An entry as one commit left it. Its `version` is the commit's id. */
export interface CommitVersion extends Version {
  /** The content hash, which is what the store's own history uses as the version. */
  fileVersion: string;
  path: string;
}

const MOST_COMMITS = 1000;
const MOST_RENAMES = 10;

const log = (clone: Clone, ...args: string[]) => commitsIn(clone, [`--max-count=${MOST_COMMITS}`, ...args]);

/** The commits that changed an entry, newest first, following renames. */
export async function commitVersions(shared: SharedFolder, id: string): Promise<CommitVersion[]> {
  const { clone } = shared;
  if (!(await clone.commitOf("HEAD"))) return [];
  const paths = new Set(await pathsOf(shared, id));
  let versions: CommitVersion[] = [];
  for (let known = 0, round = 0; paths.size > known && round < MOST_RENAMES; round++) {
    known = paths.size;
    const commits = await log(clone, "HEAD", "--", ...paths);
    versions = (await versionsIn(shared, commits)).filter((version) => version.id === id);
    // Detect a rename: the commit that added the file may have deleted it under another name.
    const first = commits.findLast(({ changes }) => changes.some(({ before }) => !before));
    const whole = first
      ? await commitsIn(clone, ["--max-count=1", "--diff-filter=D", "--no-walk", first.id, "--", ENTRIES])
      : [];
    for (const version of await versionsIn(shared, whole)) if (version.id === id) paths.add(version.path);
  }
  const written = new Set(
    versions.filter(({ action }) => action !== "deleted").map(({ version }) => version),
  );
  return versions.filter(({ action, version }) => action !== "deleted" || !written.has(version));
}

/** The entry as of any commit, even one that did not touch it. */
export async function versionAt(
  shared: SharedFolder,
  versions: CommitVersion[],
  name: string,
): Promise<Version | undefined> {
  const commit = versions.length && /^[0-9a-f]{7,64}$/.test(name) && (await shared.clone.commitOf(name));
  if (!commit) return undefined;
  const paths = new Set(versions.map(({ path }) => path));
  const touching = await log(shared.clone, "--topo-order", commit, "--", ...paths);
  const last = touching
    .values()
    .flatMap(({ id }) => versions.filter(({ version }) => id.startsWith(version)))
    .next().value;
  return last && last.action !== "deleted" ? { ...last, version: name } : undefined;
}

export async function recentVersions(shared: SharedFolder, limit: number): Promise<CommitVersion[]> {
  if (!(await shared.clone.commitOf("HEAD"))) return [];
  const commits = await commitsIn(shared.clone, [`--max-count=${limit}`, "HEAD", "--", ENTRIES]);
  let room = limit;
  for (const commit of commits) {
    commit.changes = commit.changes.slice(0, room);
    room -= commit.changes.length;
  }
  return versionsIn(shared, commits);
}

async function pathsOf({ name, clone, knowledge }: SharedFolder, id: string): Promise<string[]> {
  const keys = [knowledge.catalog.get(id), ...knowledge.history.changes(id)].flatMap(
    (known) => known?.key ?? [],
  );
  if (keys.length || !isUuid(id))
    return keys
      .map((key) => ({ root: rootOf(key).name, path: pathInRoot(key) }))
      .flatMap(({ root, path }) => (root === name && !/(?:^|\/)\./.test(path) ? inRepository(path) : []));
  // The entry was deleted before this store saw it, so look for its id in the names of deleted files.
  const deletions = await log(clone, "--diff-filter=D", "HEAD", "--", ENTRIES);
  return deletions
    .flatMap(({ changes }) => changes.map(({ path }) => path))
    .filter((path) => path.includes(id.slice(0, 8)) || idFromPath(underEntries(path)) === id);
}

async function versionsIn(shared: SharedFolder, commits: Commit[]): Promise<CommitVersion[]> {
  const files = commits.flatMap((commit) =>
    commit.changes.filter(isEntryChange).map(({ path, before, after }) => ({
      commit,
      path,
      oid: (after ?? before)?.oid ?? "",
      action: after ? "committed" : "deleted",
    })),
  );
  const blobs = await readBlobs(shared.clone, files);
  return files.flatMap(({ commit, path, oid, action }) => {
    const bytes = blobs.get(oid);
    if (!bytes) return [];
    const file = parseFile(bytes);
    return {
      id: file.fields.id ?? idFromPath(underEntries(path)),
      title: titleOf(file, path),
      version: commit.id.slice(0, 12),
      date: new Date(Date.parse(commit.date) || 0).toISOString(),
      action,
      source: commit.author,
      reason: clip(commit.subject, 200),
      fileVersion: shortHash(bytes),
      path,
      home: keyOf(shared, path),
      read: async () => bytes,
    };
  });
}
