import { ignoring, ioError } from "../base/errors.ts";
import { GitFailure } from "../git/failure.ts";
import type { Clone } from "./git/clone.ts";
import type { Branches, Upstream } from "./git/remote.ts";

// A remote can change in ways that a merge and a push would silently undo: its history is rewritten
// to erase something, or its branch is deleted or renamed. Sync then stops until a person decides.

const USUAL_DEFAULTS = ["master", "main"];

/** The remote's commit at the last sync. Unlike the tracking ref, no `git fetch` moves it. */
export const syncedRef = ({ remote, branch }: Upstream) => `refs/inkwell/synced/${remote}/${branch}`;
/** The last synced commit of an abandoned branch, kept until its replacement has been checked for a rewrite. */
const ABANDONED_REF = "refs/inkwell/left";
const defaultRef = ({ remote }: Upstream) => `refs/remotes/${remote}/HEAD`;

export async function recordSynced(
  clone: Clone,
  upstream: Upstream,
  commit: string,
  network: AbortSignal,
): Promise<void> {
  const ref = syncedRef(upstream);
  await clone.mutate([ref, ABANDONED_REF], ["update-ref", "--stdin"], {
    network,
    input: `update ${ref} ${commit}\ndelete ${ABANDONED_REF}\n`,
  });
}

/** Records a commit from a backup, so that the next sync checks that the remote still has it. */
export async function checkForRewriteSince(clone: Clone, commit: string): Promise<void> {
  await clone.mutate([ABANDONED_REF], ["update-ref", ABANDONED_REF, commit]);
}

/** Detects a force-push: returns advice if our branch has commits that the remote dropped. Works offline. */
export async function rewriteProblem(
  clone: Clone,
  upstream: Upstream,
  ours: string | undefined,
  theirs: string | undefined,
): Promise<string | undefined> {
  if (!ours || !theirs || ours === theirs) return undefined;
  // The reflog also knows what the user pulled by hand, but it expires.
  const bases = await Promise.all(
    [
      [syncedRef(upstream), ours],
      [ABANDONED_REF, ours],
      ["--fork-point", upstream.tracking, ours],
    ].map((args) => clone.text(["merge-base", ...args]).catch(ignoring(GitFailure))),
  );
  const taken = bases.filter((base) => base !== undefined && base !== theirs) as string[];
  const dropped =
    taken.length && (await clone.text(["rev-list", "--topo-order", "--max-count=1", ...taken, `^${theirs}`]));
  if (!dropped) return undefined;
  const target = `${upstream.remote}/${upstream.branch}`;
  return `The remote's history was rewritten, and a push would bring back what was removed, so sync has stopped. To accept that and keep your own new commits, run "git rebase --onto ${target} ${dropped.slice(0, 12)}" in ${clone.path}. If the rewrite was a mistake, run "git pull --no-rebase" and "git push" there.`;
}

/** Throws if the remote's branch was deleted or is no longer its default: a push would recreate it or split the team. */
export async function checkRemoteBranch(
  clone: Clone,
  upstream: Upstream,
  { branches, main, wasFetched }: Branches & { wasFetched: boolean },
  network: AbortSignal,
): Promise<void> {
  const { remote, branch, local, tracking } = upstream;
  const recorded = await clone.textIfAny(["symbolic-ref", "--quiet", defaultRef(upstream)]);
  const wasMain = recorded ? recorded === tracking : USUAL_DEFAULTS.includes(branch);
  const lastSeen = async () =>
    (await clone.commitOf(syncedRef(upstream))) ?? (await clone.commitOf(tracking));
  const stop = async (message: string) => {
    const left = await lastSeen();
    if (left) await clone.mutate([ABANDONED_REF], ["update-ref", ABANDONED_REF, left], { network });
    return ioError(`${message} in ${clone.path}, then sync again.`);
  };
  const follow = `run "git fetch ${remote} && git branch -m ${local} ${main} && git branch -u ${remote}/${main} && git remote set-head ${remote} ${main}"`;
  if (!wasFetched && !branches.includes(branch)) {
    const hadBranch = await lastSeen();
    const recreate = `"git push ${remote} HEAD:${branch}"`;
    if (main && (hadBranch || USUAL_DEFAULTS.includes(branch)))
      throw await stop(
        `The remote has no branch ${branch}${hadBranch ? " any more" : ""}; its main branch is ${main}. To follow it (${recreate} would make ${branch} instead), ${follow}`,
      );
    if (hadBranch)
      throw await stop(
        `The remote no longer has the branch ${branch}, and a push would bring back all that it held. If that is wanted, run ${recreate}`,
      );
  } else if (main && main !== branch && wasMain) {
    throw await stop(
      `The remote's main branch is ${main}, and this clone is on ${branch}. To follow it ("git fetch ${remote} && git remote set-head ${remote} ${main}" alone stays on ${branch}), ${follow}`,
    );
  } else if (main === branch && !recorded) {
    await clone.mutate([defaultRef(upstream)], ["symbolic-ref", defaultRef(upstream), tracking], { network });
  }
}
