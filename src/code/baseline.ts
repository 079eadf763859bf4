import type { Anchor } from "../entry/anchors.ts";
import { excerptsOf, hashOf } from "./excerpts.ts";
import type { Mention } from "./mentions.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Source } from "./source.ts";

/** One thing that a note names, as its record has it. */
export interface Claim {
  mention: Mention;
  anchor: Anchor;
}

/** The point in this checkout's past at which a claim held. A shallow clone knows only that there was one. */
export interface Baseline {
  commit?: string;
  source?: Source;
}

/** Whether the file has the very code that was recorded. */
export function matches({ mention, anchor }: Claim, source: Source | undefined): boolean {
  return (
    source !== undefined && excerptsOf(source, mention).some((excerpt) => hashOf(excerpt) === anchor.hash)
  );
}

/** Whether the file has the thing at all. */
export function holds({ mention }: Claim, source: Source | undefined): boolean {
  return source !== undefined && excerptsOf(source, mention).length > 0;
}

/**
 * For a note that is committed beside the code: its branch has arrived, even if the code that it recorded was changed
 * before a squash and so never will. The commit that last wrote the note stands for that code.
 */
export async function baselineAtNote(
  { history }: Snapshot,
  claim: Claim,
  commit: string | undefined,
): Promise<Baseline | undefined> {
  const { isAhead, path, commit: recorded } = claim.anchor;
  if (!commit || !isAhead || (await history.standingOf(recorded)).is === "ahead") return undefined;
  const source = await (await history.treeAt(commit)).source(path);
  return (claim.anchor.hash ? holds(claim, source) : source) ? { commit, source } : {};
}

/**
 * For a claim that does not hold now: when it did, or none if this checkout has not received that code. It goes by
 * content, not by commit ids, so squashes and rebases make no difference.
 */
export async function baselineOf(
  snapshot: Snapshot,
  claim: Claim,
  isGone: boolean,
  noteDate: number,
): Promise<Baseline | undefined> {
  const { history } = snapshot;
  const { path, commit: recorded, isAhead, hash } = claim.anchor;
  const { is, commit, fork } = await history.standingOf(recorded);
  if (is === "ahead") return undefined;
  const forkTree = fork === undefined ? undefined : await history.treeAt(fork);
  const atFork = { commit: fork, source: await forkTree?.source(path) };
  if (is === "behind" && !isAhead) return forkTree?.has(path) ? atFork : undefined;

  const changes = (await history.changesTo(path, fork)).filter(({ after }) => after);
  const sources = await history.versionsOf(
    path,
    changes.map(({ after }) => after),
  );
  const versions: Baseline[] = changes.map(({ commit }, i) => ({ commit, source: sources[i] }));
  if (forkTree?.has(path)) versions.push(atFork);
  const fits = ({ source }: Baseline) => !hash || (isGone ? holds : matches)(claim, source);
  const committed = versions.find(({ source }) => matches(claim, source)) ?? versions.find(fits);
  if (committed) return committed;
  if (!isAhead) return !commit && (await history.isCutAfter(recorded, noteDate)) ? {} : undefined;

  // No commit of this branch has it. If it was written here, it has been changed since, unless it went to another branch.
  const draft = is === "behind" && snapshot.drafts?.of(claim.anchor);
  if (!draft) return undefined;
  const current = await snapshot.tree.source(path);
  const isUntouched =
    current &&
    atFork.source &&
    excerptsOf(atFork.source, claim.mention).some((old) =>
      matches({ ...claim, anchor: { ...claim.anchor, hash: hashOf(old) } }, current),
    );
  if (!isGone && isUntouched) return undefined;
  const elsewhere = (
    await snapshot.git.changesTo(path, ["--all", ...(history.head ? [`^${history.head}`] : [])])
  ).filter(({ after }) => after);
  const others = await history.versionsOf(
    path,
    elsewhere.map(({ after }) => after),
  );
  return others.some((source) => fits({ source })) ? undefined : { source: draft };
}
