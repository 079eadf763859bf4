import type { Anchor } from "../../entry/anchors.ts";
import type { Mention } from "../mentions/index.ts";
import { type Snapshot, trackRead } from "../repository/index.ts";
import { type Excerpt, excerptsOf, hashOf, placesWithOldHash, type Source } from "../source/index.ts";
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
export function matches({ mention, anchor: { hash } }: Claim, source: Source | undefined): boolean {
  if (!source) return false;
  return (
    placesWithOldHash(source, mention, hash).length > 0 ||
    excerptsOf(source, mention).some((excerpt) => hashOf(excerpt) === hash)
  );
}

/** Whether this is the very code that was recorded. */
export function isRecorded({ mention, anchor: { hash } }: Claim, place: Excerpt): boolean {
  // Where an old reading took an apostrophe for a quote mark, it started earlier.
  const isHere = (old: Excerpt) =>
    old.start === place.start ||
    (old.end === place.end && !excerptsOf(place.source, mention).some(({ start }) => start === old.start));
  return hashOf(place) === hash || placesWithOldHash(place.source, mention, hash).some(isHere);
}

export function recordedIn(claim: Claim, source: Source | undefined): Excerpt[] {
  return source ? excerptsOf(source, claim.mention).filter((place) => isRecorded(claim, place)) : [];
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
  snapshot: Snapshot,
  claim: Claim,
  isGone: boolean,
  atFork: Source | undefined,
): Promise<Baseline | undefined> {
  const { path } = claim.anchor;
  const draft = snapshot.drafts?.of(claim.anchor);
  if (!draft) return undefined;
  // Other branches count too, and nothing cheaper hints that one has changed.
  trackRead("state");
  const [current] = await snapshot.tree.sources([path]);
  const isUntouched =
    current &&
    atFork &&
    excerptsOf(atFork, claim.mention).some((old) =>
      matches({ ...claim, anchor: { ...claim.anchor, hash: hashOf(old) } }, current),
    );
  if (!isGone && isUntouched) return undefined;
  const elsewhere = await versionsElsewhere(snapshot, path);
  return elsewhere.some((source) => fits(claim, isGone, source)) ? undefined : { source: draft };
}

/** For code that this checkout has not received: the file that has it, if the clone or a draft has that. */
export async function unreceivedVersionOf(snapshot: Snapshot, claim: Claim): Promise<Source | undefined> {
  const { history, drafts } = snapshot;
  const { path, commit: recorded, isAhead } = claim.anchor;
  const { commit } = await history.standingOf(recorded);
  const likeliest = isAhead
    ? drafts?.of(claim.anchor)
    : commit
      ? (await (await history.treeAt(commit, path)).sources([path]))[0]
      : undefined;
  if (matches(claim, likeliest)) return likeliest;
  trackRead("state");
  return (await versionsElsewhere(snapshot, path)).find((source) => matches(claim, source));
}

/** The versions of a file that only other branches have. */
async function versionsElsewhere({ git, history }: Snapshot, path: string): Promise<(Source | undefined)[]> {
  const otherBranches = ["--all", ...(history.head ? [`^${history.head}`] : [])];
  const ids = (await git.changesTo(path, otherBranches)).flatMap(({ after }) => after ?? []);
  return (await history.versionsOf(path, ids)).sources;
}
