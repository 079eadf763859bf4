import { hasNoSecret } from "./commit.ts";
import { changesBetween, commitsIn } from "./git/changes.ts";
import type { Clone, Head } from "./git/clone.ts";
import { setIndex, writeCommit, writeTree } from "./git/objects.ts";
import { commitMessage } from "./message.ts";
import { isEntryChange } from "./paths.ts";
import { isOfPrivateEntry } from "./private.ts";
import { type LoadedChange, loadChanges, type SharedFolder } from "./shared-folder.ts";

/** Whether the branch has commits that no remote had at the last fetch. */
export async function hasUnpushed(clone: Clone): Promise<boolean> {
  return (
    (await clone.text(["rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--not", "--remotes"])) !== ""
  );
}

/**
 * What a push would publish. `ours` must already contain the remote's commit `theirs`. Unless the commits can go as
 * they are, `entries` has the changes that may.
 */
export async function outgoingOf(shared: SharedFolder, ours: string, theirs: string | undefined) {
  const { clone } = shared;
  const [commits, changes] = await Promise.all([
    commitsIn(clone, [theirs ? `${theirs}..${ours}` : ours, "--"]),
    changesBetween(clone, theirs, ours),
  ]);
  const steps = await loadChanges(
    clone,
    commits.flatMap((commit) => commit.changes),
  );
  await shared.knowledge.refresh();
  const revealsPrivate = (change: LoadedChange) => isOfPrivateEntry(shared, change);
  // Commits made by hand can hold other files, or a secret, and a push would publish them too.
  const hasUsersWork = steps.others.length > 0 || !steps.entries.every(hasNoSecret);
  const hasPrivate = steps.entries.some(revealsPrivate);
  const found = { hasUsersWork, hasPrivate };
  if (!hasUsersWork && !hasPrivate)
    return { ...found, count: changes.filter(isEntryChange).length, entries: [], withheld: [] };
  const all = (await loadChanges(clone, changes)).entries;
  const withheld = all.filter(revealsPrivate);
  const entries = all.filter((change) => hasNoSecret(change) && !withheld.includes(change));
  return { ...found, count: entries.length, entries, withheld };
}

/** Creates a commit on top of `theirs` with only these entries, leaving out the rest of the branch. */
export async function commitOnly(
  clone: Clone,
  entries: LoadedChange[],
  theirs: string | undefined,
): Promise<string> {
  return writeCommit(clone, await writeTree(clone, theirs, entries), [theirs], commitMessage(entries));
}

/** Merges `pushed` into the branch without changing the tree, so that it becomes the next merge base. */
export async function mergePushed(clone: Clone, pushed: string): Promise<void> {
  const head = await clone.head();
  const merge = await writeCommit(
    clone,
    `${head.commit}^{tree}`,
    [head.commit, pushed],
    "Merge the pushed entries",
  );
  await clone.moveBranch(head, merge, "push");
}

/**
 * Replaces the unpushed commits up to `ours` with `pushed`, so that no later push, not even the user's own, can
 * publish what was `withheld`. Those files stay as they are, and are uncommitted again.
 */
export async function dropUnpushed(clone: Clone, ours: Head, pushed: string, withheld: LoadedChange[]) {
  const head = await clone.head();
  if (head.branch !== ours.branch || head.commit !== ours.commit) return;
  await clone.moveBranch(head, pushed, "leave out private entries");
  const unstaged = withheld.map(({ path, before }) => ({ path, after: before }));
  if (unstaged.length) await setIndex(clone, unstaged, pushed);
}
