import { join } from "node:path";
import { type Blobs, UNCOMMITTED } from "./blobs.ts";
import { changeTimeOf, isOlderThan, readPlainFile, stampOf } from "./disk.ts";
import type { Drafts } from "./drafts.ts";
import type { Git } from "./git.ts";
import { History } from "./history.ts";
import { Tree } from "./tree.ts";

/** What stays the same from one snapshot of a checkout to the next. */
export interface Repository {
  /** The hash of its address, which ties a record to it. */
  id: string;
  git: Git;
  blobs: Blobs;
  drafts?: Drafts;
}

/** A checkout at one moment. */
export interface Snapshot extends Repository {
  history: History;
  /** With uncommitted changes. */
  tree: Tree;
  /** Equal for two snapshots with the same files. */
  state: string;
}

/** It shares with `last` whatever has not changed. */
export async function takeSnapshot(repository: Repository, last?: Snapshot): Promise<Snapshot> {
  const { git, blobs } = repository;
  const startedAt = Date.now();
  const { head, changed, removed } = await git.status();
  // Inkwell's own files change with every call, and only their being there matters.
  const stamps = changed.map((path) => {
    const stamp = stampOf(join(git.root, path));
    return [path, stamp && blobs.isOwn(path) ? "own" : stamp] as const;
  });
  const state = JSON.stringify([head, removed, stamps]);
  if (last?.state === state) return last;

  const history = last?.history.head === head ? last.history : new History(git, blobs, head);
  const files = new Map((await history.treeAt(head)).files);
  for (const path of removed) files.delete(path);
  for (const [path, stamp] of stamps) {
    if (stamp) files.set(path, UNCOMMITTED + stamp);
    else files.delete(path);
  }
  // A committed file that was saved since no longer has the content that its id names, so git is asked for that.
  const readFromDisk = (path: string) => {
    const file = join(git.root, path);
    const bytes = readPlainFile(file);
    return files.get(path)?.startsWith(UNCOMMITTED) || isOlderThan(changeTimeOf(stampOf(file)), startedAt)
      ? bytes
      : undefined;
  };
  return { ...repository, history, tree: new Tree(files, blobs, readFromDisk), state };
}

/** The checkout as it would be at an earlier commit. */
export async function snapshotAt({ id, git, blobs }: Repository, commit: string): Promise<Snapshot> {
  const history = new History(git, blobs, commit);
  return { id, git, blobs, history, tree: await history.treeAt(commit), state: commit };
}
