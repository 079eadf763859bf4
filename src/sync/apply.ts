import { allFinished, sleep } from "../base/async.ts";
import { ioError } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";
import { clip } from "../base/text.ts";
import { type ChangeNote, FileChanged, type Transaction } from "../knowledge/files/index.ts";
import { Root } from "../store/root.ts";
import type { Commit } from "./git/changes.ts";
import { type Changes, identityOf, mergeFiles } from "./merge/files.ts";
import { changesOf, sameBytes } from "./merge-commit.ts";
import { inRepository, underEntries } from "./paths.ts";
import { fileAt, type LoadedChange, type SharedFolder } from "./shared-folder.ts";

/** Entries written concurrently, so that their disk syncs overlap. The lock is released between batches. */
const BATCH_SIZE = 64;

interface ApplyContext {
  shared: SharedFolder;
  transaction: Transaction;
  /** The newest commit to each path. */
  commits: Map<string, Commit>;
  since: number | undefined;
}

/**
 * Writes pulled changes through the store's write path, merging in any uncommitted local edits. `differing`
 * lists the changes whose file ends up different from the pulled commit.
 */
export async function applyChanges(
  shared: SharedFolder,
  changes: LoadedChange[],
  log: Commit[],
  since?: number,
) {
  const commits = new Map(
    log.toReversed().flatMap((commit) => commit.changes.map(({ path }) => [path, commit])),
  );
  // Group by entry id, so that the deletion and the addition of a rename are applied together.
  const waiting = new Set(Map.groupBy(changes, idOf).values());
  const total = waiting.size;
  const differing = new Set<LoadedChange>();
  const copies: string[] = [];
  const apply = async (transaction: Transaction, group: LoadedChange[]) => {
    const { files, copies: made } = await applyGroup({ shared, transaction, commits, since }, group);
    waiting.delete(group);
    copies.push(...made);
    for (const change of group)
      if (!sameBytes(files.get(underEntries(change.path)), change.bytes.after)) differing.add(change);
  };
  while (waiting.size) {
    await shared.knowledge.write(async (transaction) => {
      const batch = [...waiting.values().take(BATCH_SIZE)];
      // Wait for all writes before releasing the lock, even if one fails.
      await allFinished(batch.map((group) => apply(transaction, group)));
    });
    shared.knowledge.options.progress?.("Pulling", total - waiting.size, total);
    // Pause so that another process, which polls for the lock, can get it.
    if (waiting.size) await sleep(5);
  }
  return { differing, copies };
}

function idOf({ path, bytes }: LoadedChange): string {
  return identityOf({ path: underEntries(path), bytes: bytes.after ?? bytes.before ?? Buffer.alloc(0) });
}

async function applyGroup(context: ApplyContext, group: LoadedChange[]) {
  const { shared, transaction, since } = context;
  const ours: Changes = new Map();
  const theirs = changesOf(group);
  for (const change of group) {
    const path = underEntries(change.path);
    const now = current(context, path)?.bytes;
    const { before, after } = change.bytes;
    if (since && wasWritten(shared, change, since) && !(before && now?.equals(before))) {
      theirs.delete(path);
      ours.set(path, { before: after, after: now });
    } else if (!sameBytes(now, before)) ours.set(path, { before, after: now });
  }
  const merged = mergeFiles(ours, theirs, shared.knowledge.options);

  // Conflict copies first. With local edits, write before deleting so a crash loses no text; without, delete
  // first so that no id exists twice.
  const rank = ([path, bytes]: [string, Buffer | undefined]) =>
    merged.copies.includes(path) ? 0 : Boolean(bytes) === ours.size > 0 ? 1 : 2;
  // Shorter paths first: of two files with one id the first keeps it, and a copy has the longer name.
  for (const [path, bytes] of [...merged.files].sort(
    (a, b) => rank(a) - rank(b) || a[0].length - b[0].length,
  )) {
    const old = current(context, path);
    const note = noteOf(context, path, merged.copies.includes(path));
    if (bytes && !old?.bytes.equals(bytes))
      await transaction.put(Root.named(shared.name).keyOf(path), bytes, note, old?.entry);
    if (!bytes && old) await transaction.delete(old.entry, { ...note, action: "deleted" });
  }
  return merged;
}

/** Whether the interrupted pull had already written this change, going by the store's history. */
function wasWritten({ knowledge }: SharedFolder, change: LoadedChange, since: number): boolean {
  const pulled = change.bytes.after && shortHash(change.bytes.after);
  return knowledge.history
    .changes(idOf(change))
    .some(
      ({ version, previous, date }) =>
        pulled && [version, previous].includes(pulled) && Date.parse(date) >= since,
    );
}

function current({ shared, transaction }: ApplyContext, path: string) {
  const { catalog, files, hidden } = shared.knowledge;
  const key = Root.named(shared.name).keyOf(path);
  // A hidden file is in the repository all the same.
  const isHidden = hidden.reasonFor(key) !== undefined;
  hidden.showForWrite(key);
  const entry = isHidden && files.isDirect(key) ? shared.knowledge.reread({ key }) : catalog.byKey.get(key);
  if (entry) return { entry, bytes: transaction.read(entry) };
  const found = fileAt(shared, inRepository(path));
  if (found && "skipped" in found)
    throw ioError(`${inRepository(path)} cannot take the remote's change: ${found.skipped}.`);
  // A file unknown to the catalog has just appeared, unless a case-insensitive disk matched its old name.
  if (found && files.isDirect(key)) throw new FileChanged(key);
  return undefined;
}

function noteOf({ commits }: ApplyContext, path: string, isCopy: boolean): ChangeNote {
  const commit = commits.get(inRepository(path));
  const reason = commit && `Commit ${commit.id.slice(0, 12)}: ${clip(commit.subject, 120)}`;
  return { action: isCopy ? "created" : "pulled", source: commit?.author ?? "sync", reason };
}
