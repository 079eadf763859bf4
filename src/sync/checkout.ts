import { join } from "node:path";
import { ioError } from "../base/errors.ts";
import { lstatOf } from "../base/files.ts";
import { removePath } from "../base/held-files.ts";
import { readState, writeState } from "../base/state-file.ts";
import { applyChanges } from "./apply.ts";
import { changesBetween, commitsIn, emptyTree, type TreeChange } from "./git/changes.ts";
import type { Clone, Head } from "./git/clone.ts";
import { hashFiles, setIndex, stageFiles, writeTree } from "./git/objects.ts";
import { shareBlankHubs } from "./move.ts";
import { ENTRIES } from "./paths.ts";
import { type LoadedChange, loadChanges, type SharedFolder } from "./shared-folder.ts";

// A checkout updates the files first and the branch last. If the branch were ahead of the files, the next
// commit would revert a teammate's change. A journal, written before the first file, lets the next process
// finish a crashed checkout before it commits anything.

interface Checkout extends Head {
  to: string;
  /** The start time of an interrupted checkout that is being resumed. */
  since?: number;
}

const AUTHORS_LOOKED_UP = 200;

const journalPath = (clone: Clone) => join(clone.stateFolder, "checkout.json");

/** Fast-forwards the files, the index and the branch to `checkout.to`. Call it with the local lock. */
export async function checkOut(shared: SharedFolder, checkout: Checkout) {
  const { clone } = shared;
  const { branch, commit: from, to, since } = checkout;
  const [{ entries, others }, commits] = await Promise.all([
    changesBetween(clone, from, to).then((changes) => loadChanges(clone, changes)),
    commitsIn(clone, ["--no-merges", `--max-count=${AUTHORS_LOOKED_UP}`, from ? `${from}..${to}` : to, "--"]),
  ]);
  if (others.some(({ path, after }) => path === ENTRIES && after))
    throw ioError(
      `On the remote, ${ENTRIES} is a symlink or a file; make it a folder there, then sync again.`,
    );
  if (!since) writeState(journalPath(clone), { branch, commit: from, to, since: Date.now() });
  try {
    if (others.length) await checkOutOthers(clone, checkout, entries, others);
  } catch (error) {
    // Git changed no file, so drop the journal, which would block commits of local writes.
    if (!since) removePath(journalPath(clone), { force: true });
    throw error;
  }
  const { differing, copies } = await applyChanges(shared, entries, commits, since);
  await stageFiles(
    clone,
    entries.filter((change) => !differing.has(change)),
  );
  if (differing.size) await setIndex(clone, [...differing], to);
  await clone.moveBranch(checkout, to, "pull");
  removePath(journalPath(clone), { force: true });
  await shareBlankHubs(shared, []);
  return { pulled: entries.length, copies };
}

export async function finishCheckout(shared: SharedFolder): Promise<void> {
  const { branch, commit, to, since } = readState<Checkout>(journalPath(shared.clone));
  if (!to) return;
  const head = await shared.clone.head();
  const isStillDue = head.branch === branch && head.commit === commit && (await shared.clone.commitOf(to));
  if (isStillDue) await checkOut(shared, { ...head, to, since });
  else removePath(journalPath(shared.clone), { force: true });
}

/** Checks out non-entries with git's two-way merge, which follows no symlink and keeps uncommitted work. */
async function checkOutOthers(
  clone: Clone,
  { commit, to }: Checkout,
  entries: LoadedChange[],
  others: TreeChange[],
) {
  const withOldEntries = await writeTree(
    clone,
    to,
    entries.map(({ path, before }) => ({ path, after: before })),
  );
  // Stage files that already have the new content, as after a crash, so that git does not refuse them.
  const files = others.filter(
    ({ path, after }) => after && !/\p{Cc}|^"/u.test(path) && lstatOf(join(clone.path, path))?.isFile(),
  );
  const oids = await hashFiles(clone, files);
  const right = files.filter(({ after }, i) => after?.oid === oids[i]);
  if (right.length) await setIndex(clone, right, to);
  await clone.mutate(["index"], ["update-index", "-q", "--refresh"]);
  const from = commit ?? (await emptyTree(clone));
  await clone.mutate(["index"], ["read-tree", "-m", "-u", "--no-recurse-submodules", from, withOldEntries]);
}
