import { allFinished, sleep } from "../base/async.ts";
import { ioError } from "../base/errors.ts";
import { checkOut, finishCheckout } from "./checkout.ts";
import { commitEntries } from "./commit.ts";
import { connect, fetchBranch, listBranches, lostPushRace, pushCommit, type Upstream } from "./git/remote.ts";
import { mergeCommits } from "./merge-commit.ts";
import { commitOnly, dropUnpushed, mergePushed, outgoingOf } from "./outgoing.ts";
import { heldPrivateText } from "./private.ts";
import { checkRemoteBranch, recordSynced, rewriteProblem } from "./remote-changes.ts";
import type { SharedFolder } from "./shared-folder.ts";

export type Direction = "pull" | "push" | "both";

export interface Tally {
  pulled: number;
  pushed: number;
  conflicts: number;
}

interface Exchange {
  shared: SharedFolder;
  remote: string | undefined;
  direction: Direction;
  signal: AbortSignal;
  /** Updated after each step, so that it is right even if a later step fails. */
  tally: Tally;
}

const PUSH_ATTEMPTS = 8;

/** One sync: commit, fetch, merge, push. Returns warnings. Call it with the network lock. */
export async function exchange(job: Exchange): Promise<string[]> {
  const { shared, direction, signal } = job;
  const { clone } = shared;
  const commit = () => clone.localLock.run(signal, () => commitEntries(shared));
  const upstream = await connect(clone, job.remote, signal);
  if (!upstream) return [...(await commit()).held, noRemote(clone.path)];

  for (let attempt = 1; ; attempt++) {
    const [committed, theirs, listed] = await allFinished([
      commit(),
      fetchBranch(clone, upstream, signal),
      listBranches(clone, upstream, signal),
    ]);
    const { held } = committed;
    let ours = committed.commit;
    await checkRemoteBranch(clone, upstream, { ...listed, wasFetched: theirs !== undefined }, signal);
    const rewrite = await rewriteProblem(clone, upstream, ours, theirs);
    if (rewrite) throw ioError(rewrite);
    if (theirs) await recordSynced(clone, upstream, theirs, signal);
    // Pushing requires merging the remote's commits, so a push-only sync stops here if it has nothing to send.
    const isIdle = direction === "push" && theirs && (!ours || (await isAncestor(shared, ours, theirs)));
    if (ours === theirs || isIdle) return held;
    ours = await clone.localLock.run(signal, () => integrate(job, upstream, theirs));
    try {
      if (direction === "pull" || !ours || ours === theirs) return held;
      return [...new Set([...held, ...(await push(job, upstream, ours, theirs))])];
    } catch (error) {
      if (!lostPushRace(error) || attempt === PUSH_ATTEMPTS) throw error;
      await sleep(Math.random() * 100 * attempt);
    }
  }
}

export const noRemote = (path: string) =>
  `The clone has no remote, so entries are only committed; run "git remote add origin <url>" in ${path}.`;

async function isAncestor({ clone }: SharedFolder, ours: string, theirs: string): Promise<boolean> {
  return (await clone.text(["rev-list", "--max-count=1", `${theirs}..${ours}`])) === "";
}

/** Merges `theirs` into the branch, checks it out, and returns the new HEAD. */
async function integrate({ shared, tally }: Exchange, upstream: Upstream, theirs: string | undefined) {
  // Another process may have crashed mid-pull since this one committed.
  await finishCheckout(shared);
  const head = await shared.clone.head();
  if (head.branch !== upstream.local)
    throw ioError("The clone's branch was switched during the sync; sync again.");
  if (!theirs) return head.commit;
  const merged = await mergeCommits(shared, head.commit, theirs);
  if (merged.commit === head.commit) return head.commit;
  const { pulled, copies } = await checkOut(shared, { ...head, to: merged.commit });
  tally.pulled += pulled - merged.copies.length;
  tally.conflicts += merged.copies.length + copies.length;
  return copies.length ? (await commitEntries(shared)).commit : merged.commit;
}

/** Returns warnings about private entries that were committed. */
async function push(
  { shared, signal, tally }: Exchange,
  upstream: Upstream,
  ours: string,
  theirs: string | undefined,
): Promise<string[]> {
  const { clone } = shared;
  const { hasUsersWork, hasPrivate, count, entries, withheld } = await outgoingOf(shared, ours, theirs);
  const isWhole = !hasUsersWork && !hasPrivate;
  const locked = <T>(job: () => Promise<T>) => clone.localLock.run(signal, job);
  const commit = isWhole ? ours : count ? await locked(() => commitOnly(clone, entries, theirs)) : theirs;
  if (commit && commit !== theirs) {
    await pushCommit(clone, upstream, commit, signal);
    tally.pushed += count;
    await recordSynced(clone, upstream, commit, signal);
  }
  if (commit && !isWhole) {
    await locked(async () => {
      if (!hasUsersWork)
        await dropUnpushed(clone, { branch: upstream.local, commit: ours }, commit, withheld);
      else if (count && (await clone.branch()) === upstream.local) await mergePushed(clone, commit);
    });
  }
  return withheld.map(({ path }) => heldPrivateText(shared, path));
}
