import { cpSync, existsSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { shortHash } from "../base/hash.ts";
import { removePath } from "../base/held-files.ts";
import { writeState } from "../base/state-file.ts";
import { withoutCredentials } from "../git/failure.ts";
import { BUNDLE_FILE, type CloneCopy, RECORD_FILE } from "../store/clone-copies.ts";
import { applyChanges } from "./apply.ts";
import { remoteOfClone } from "./backup-copy.ts";
import { checkOut } from "./checkout.ts";
import { commitEntries } from "./commit.ts";
import { changesBetween } from "./git/changes.ts";
import type { Location } from "./locations.ts";
import { mergeCommits } from "./merge-commit.ts";
import { ENTRIES } from "./paths.ts";
import { checkForRewriteSince } from "./remote-changes.ts";
import { loadChanges, type SharedFolder } from "./shared-folder.ts";

/** The repository that a backup's copy is of. A name is not enough, since two teams may use the same. */
export async function locationOfCopy(copy: CloneCopy, locations: Location[]): Promise<Location | undefined> {
  for (const location of locations) {
    const { name, path, remote } = location;
    if (copy.restoredTo === relative(copy.folder, path)) return location;
    const isNamed = copy.name === name || copy.name === basename(path);
    if (copy.remote === undefined && isNamed) return location;
    const address = existsSync(join(path, ".git"))
      ? await remoteOfClone(path)
      : remote && withoutCredentials(remote);
    if (copy.remote ? copy.remote === address : isNamed && !address) return location;
  }
  return undefined;
}

/** Merges a backup's copy into its clone, once and without the network. The copy's files stay as they are. */
export async function restoreCopy(shared: SharedFolder, copy: CloneCopy): Promise<void> {
  const { clone } = shared;
  const { name: _, folder, ...record } = copy;
  const done = join(clone.stateFolder, `restored-${shortHash(relative(clone.path, folder))}`);
  const restoredTo = relative(folder, clone.path);
  const isDone = () => existsSync(done) && copy.restoredTo === restoredTo;
  if (isDone()) return;
  await clone.localLock.run(new AbortController().signal, async () => {
    if (copy.commit) await mergeSavedCommits(shared, copy, copy.commit);
    await mergeUncommitted(shared, copy);
    await commitEntries(shared);
    writeState(join(folder, RECORD_FILE), { ...record, restoredTo });
    writeState(done, {});
  });
}

async function mergeSavedCommits(shared: SharedFolder, { folder, synced }: CloneCopy, commit: string) {
  const { clone } = shared;
  await clone.run(["bundle", "unbundle", join(folder, BUNDLE_FILE)]);
  if (synced) await checkForRewriteSince(clone, synced);
  const head = await commitEntries(shared);
  const merged = await mergeCommits(shared, head.commit, commit);
  if (merged.commit !== head.commit) await checkOut(shared, { ...head, to: merged.commit });
}

async function mergeUncommitted(shared: SharedFolder, { folder, commit }: CloneCopy): Promise<void> {
  const { clone } = shared;
  const env = { GIT_INDEX_FILE: join(clone.stateFolder, `index-${crypto.randomUUID()}`) };
  if (commit) await clone.run(["read-tree", commit], { env });
  await clone.run(["--work-tree", folder, "add", "--all", "--force", "--", join(folder, ENTRIES)], { env });
  const tree = await clone.text(["write-tree"], { env });
  removePath(env.GIT_INDEX_FILE);
  // A version that the clone has committed since needs no merging, and may have been replaced there.
  const range = commit ? ["HEAD", `^${commit}`] : ["HEAD"];
  const objects = await clone.text([
    "rev-list",
    "--objects",
    "--no-object-names",
    "--ignore-missing",
    ...range,
    "--",
  ]);
  const known = new Set(objects.split("\n"));
  const changes = (await changesBetween(clone, commit, tree)).filter(
    ({ after }) => !known.has(after?.oid ?? "none"),
  );
  const { entries, others } = await loadChanges(clone, changes);
  await applyChanges(shared, entries, []);
  for (const { path, after } of others)
    if (after) cpSync(join(folder, path), join(clone.path, path), { force: false });
}
