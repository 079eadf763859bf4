import type { Anchor } from "../../entry/anchors.ts";
import type { Mention } from "../mentions/index.ts";
import { type Snapshot, trackRead } from "../repository/index.ts";
import { excerptsOf, hashOf, type Source } from "../source/index.ts";
import { CannotCheck } from "../unchecked.ts";

/** One thing that a note names, as its record has it. */
export interface Claim {
  mention: Mention;
  anchor: Anchor;
}

/** The point in this checkout's past at which a claim held. It is empty where all that is known is that there was one. */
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
  const source = await (await history.treeAt(commit, path)).source(path);
  return (claim.anchor.hash ? holds(claim, source) : source) ? { commit, source } : {};
}

/**
 * For a claim that does not hold now: when it did, or none if this checkout has not received that code. It goes by
 * content, not by commit ids, so squashes and rebases make no difference. Throws if the clone has too little of its
 * history to tell.
 */
export async function baselineOf(
  snapshot: Snapshot,
  claim: Claim,
  isGone: boolean,
): Promise<Baseline | undefined> {
  const { history } = snapshot;
  const { path, commit: recorded, isAhead } = claim.anchor;
  const { is, fork } = await history.standingOf(recorded);
  if (is === "ahead") return undefined;
  const forkTree = fork === undefined ? undefined : await history.treeAt(fork, path);
  if (is === "behind" && !isAhead)
    return forkTree?.has(path) ? { commit: fork, source: await forkTree.source(path) } : undefined;

  const changes = (await history.changesTo(path, fork)).filter(({ after }) => after);
  const ids = [...changes.map(({ after }) => after), forkTree?.files.get(path)];
  const { sources, isWhole } = await history.versionsOf(path, ids);
  const versions: Baseline[] = changes.map(({ commit }, i) => ({ commit, source: sources[i] }));
  if (forkTree?.has(path)) versions.push({ commit: fork, source: sources.at(-1) });
  const baseline =
    versions.find(({ source }) => matches(claim, source)) ??
    versions.find(({ source }) => fits(claim, isGone, source)) ??
    (isAhead && is === "behind" ? await baselineInDraft(snapshot, claim, isGone, sources.at(-1)) : undefined);
  if (baseline) return baseline;
  if (fork === undefined && (await history.cuts()).length > 0) throw new CannotCheck("shallow_clone");
  if (!isWhole) throw new CannotCheck("partial_clone");
  return undefined;
}

function fits(claim: Claim, isGone: boolean, source: Source | undefined): boolean {
  return !claim.anchor.hash || (isGone ? holds : matches)(claim, source);
}

/** For code that no commit of this branch has. If it was written here, it has been changed since, unless it went to another branch. */
async function baselineInDraft(
  { drafts, tree, git, history }: Snapshot,
  claim: Claim,
  isGone: boolean,
  atFork: Source | undefined,
): Promise<Baseline | undefined> {
  const { path } = claim.anchor;
  const draft = drafts?.of(claim.anchor);
  if (!draft) return undefined;
  // Other branches count too, and nothing cheaper hints that one has changed.
  trackRead("state");
  const [current] = await tree.sources([path]);
  const isUntouched =
    current &&
    atFork &&
    excerptsOf(atFork, claim.mention).some((old) =>
      matches({ ...claim, anchor: { ...claim.anchor, hash: hashOf(old) } }, current),
    );
  if (!isGone && isUntouched) return undefined;
  const otherBranches = ["--all", ...(history.head ? [`^${history.head}`] : [])];
  const elsewhere = (await git.changesTo(path, otherBranches)).flatMap(({ after }) => after ?? []);
  const { sources } = await history.versionsOf(path, elsewhere);
  return sources.some((source) => fits(claim, isGone, source)) ? undefined : { source: draft };
}
