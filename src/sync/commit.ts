import { ioError } from "../base/errors.ts";
import { hasConflictMarkers } from "../entry/conflict-markers.ts";
import { decode } from "../entry/encoding.ts";
import { toBody } from "../entry/regions.ts";
import { secretsIn } from "../entry/secrets.ts";
import { deletionsToHold, heldDeletionsText } from "./bulk-deletions.ts";
import { finishCheckout } from "./checkout.ts";
import { statusOf, type TreeChange, type Uncommitted } from "./git/changes.ts";
import type { Head } from "./git/clone.ts";
import { FILE_MODE, hashFiles, stageFiles, writeCommit, writeTree } from "./git/objects.ts";
import { commitMessage } from "./message.ts";
import { shareBlankHubs } from "./move.ts";
import { ENTRIES, isEntryChange } from "./paths.ts";
import { heldPrivateText, isPrivate } from "./private.ts";
import { fileAt, keyOf, type LoadedChange, loadChanges, type SharedFolder } from "./shared-folder.ts";

/** The kind of the first secret found in a file, if any. */
export function secretIn(bytes: Buffer): string | undefined {
  return secretsIn(decode(bytes).text)[0]?.kind;
}

export const hasNoSecret = ({ bytes }: LoadedChange) => !bytes.after || !secretIn(bytes.after);

/** Commits every entry that differs from HEAD, whoever changed it. Call it with the local lock. */
export async function commitEntries(shared: SharedFolder): Promise<Head & { held: string[] }> {
  const { clone, knowledge } = shared;
  await finishCheckout(shared);
  const [branch, status] = await Promise.all([clone.branch(), statusOf(clone, ["--", ENTRIES])]);
  const { present, deleted, held } = await classifyFiles(shared, status.files);
  const head = { branch, commit: status.commit, held };
  if (present.length + deleted.length === 0) return head;

  await knowledge.refresh();
  const members = present.flatMap(({ path }) => knowledge.catalog.byKey.get(keyOf(shared, path)) ?? []);
  if (await shareBlankHubs(shared, members)) return commitEntries(shared);

  const oids = await hashFiles(clone, present, "-w");
  const found: TreeChange[] = [
    ...present.map(({ path, committed }, i) => ({
      path,
      before: committed,
      after: { mode: committed?.mode ?? FILE_MODE, oid: oids[i] ?? "" },
    })),
    ...deleted.map(({ path, committed }) => ({ path, before: committed })),
  ];
  // Scan the stored blobs too: a file may have changed since the first check.
  const { entries } = await loadChanges(clone, found);
  const safe = entries.filter((change) => hasNoSecret(change) && !isPrivate(change.bytes.after));
  const changes = safe.filter(({ before, after }) => before?.oid !== after?.oid);
  // Stage first: if the user's own git has the index locked, this fails before anything is committed.
  await stageFiles(clone, safe);
  if (changes.length === 0) return head;
  const tree = await writeTree(clone, head.commit, changes);
  const commit = await writeCommit(clone, tree, [head.commit], commitMessage(changes));
  await clone.moveBranch(head, commit, "commit");
  return { ...head, commit };
}

/** Splits uncommitted entries into those to commit and those held back. `held` has the reasons. */
export async function classifyFiles(shared: SharedFolder, files: Uncommitted[]) {
  const unmerged = files.find(({ state }) => state === "unmerged");
  if (unmerged)
    throw ioError(
      `${unmerged.path} has an unresolved git conflict; edit it and run "git add" on it in ${shared.clone.path}.`,
    );
  const present: Uncommitted[] = [];
  const deleted: Uncommitted[] = [];
  const held: string[] = [];
  for (const file of files) {
    if (file.state !== "changed" || !isEntryChange({ path: file.path, before: file.committed })) continue;
    const content = fileAt(shared, file.path);
    const secret = content && "bytes" in content && secretIn(content.bytes);
    if (!content) deleted.push(file);
    else if ("skipped" in content) held.push(`${file.path} is not shared: ${content.skipped}.`);
    else if (isPrivate(content.bytes)) held.push(heldPrivateText(shared, file.path));
    else if (secret)
      held.push(`${file.path} is not shared: it holds what looks like ${secret}; edit that out.`);
    else if (hasConflictMarkers(toBody(decode(content.bytes).text)))
      held.push(`${file.path} is not shared: it holds git's conflict markers; edit them out.`);
    else present.push(file);
  }
  const suspect = new Set(await deletionsToHold(shared, deleted, present));
  if (suspect.size) held.push(heldDeletionsText(shared, [...suspect]));
  return { present, deleted: deleted.filter((file) => !suspect.has(file)), held };
}
