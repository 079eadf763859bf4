// An anchor of Inkwell 0.1 has a hash that misses some edits. The code that it was made from gives today's hash.
import type { Snapshot } from "../repository/index.ts";
import { hashOf, isOldHash, type Source } from "../source/index.ts";
import { type Baseline, type Claim, matches, recordedIn } from "./baseline.ts";

/** Git dates commits in whole seconds. */
const SECOND_MS = 1000;

/** The claim as it would be recorded today from `source`, or as it is if that lacks the recorded code. */
export function upgraded(claim: Claim, source: Source | undefined): Claim {
  const [place] = isOldHash(claim.mention, claim.anchor.hash) ? recordedIn(claim, source) : [];
  return place ? { ...claim, anchor: { ...claim.anchor, hash: hashOf(place) } } : claim;
}

/** For an old hash that `current` still has: the version that the note was written from, if that means something else. */
export async function baselineOfUnseenEdit(
  { history, drafts }: Snapshot,
  claim: Claim,
  current: Source | undefined,
  noteDate: number,
): Promise<Baseline | undefined> {
  const { path, commit, hash, isAhead } = claim.anchor;
  if (!isOldHash(claim.mention, hash)) return undefined;
  const { is, fork } = await history.standingOf(commit);
  if (is !== "behind" || !fork) return undefined;
  const versionAt = async (commit: string) => ({
    commit,
    source: await (await history.treeAt(commit, path)).source(path),
  });
  const isAsNow = ({ source }: Baseline) =>
    source?.text === current?.text ||
    recordedIn(claim, source).some((place) =>
      matches({ ...claim, anchor: { ...claim.anchor, hash: hashOf(place) } }, current),
    );
  const first: Baseline = isAhead ? { source: drafts?.of(claim.anchor) } : await versionAt(fork);
  if (isAsNow(first)) return undefined;

  // Such an edit left the anchor as it was, so the note may have been written or confirmed after one.
  const changes = (await history.changesTo(path, fork)).filter(({ after }) => after).reverse();
  const ids = changes.map(({ after }) => after);
  const { sources } = await history.versionsOf(path, ids);
  const later = changes.map(({ commit }, i) => ({ commit, source: sources[i] }));
  const dated = await history.commitAt(noteDate - SECOND_MS);
  const atDate = (dated && later[ids.indexOf((await history.treeAt(dated, path)).files.get(path))]) || {};
  const versions: Baseline[] = isAhead ? [first, atDate, ...later] : [atDate, first];
  const written = versions.find(({ source }) => recordedIn(claim, source).length > 0);
  return written && !isAsNow(written) ? written : undefined;
}
