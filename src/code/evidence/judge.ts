import { sparse } from "../../base/sparse.ts";
import { EXCUSED, REPOSITORY_KEY } from "../../entry/anchors.ts";
import { anchorKeyOf, type Evidence, faultOf } from "../../entry/evidence.ts";
import type { EvidenceState, EvidenceVerdict, Note } from "../checker.ts";
import {
  type Baseline,
  baselineAtNote,
  baselineOf,
  committedPathOf,
  culpritOf,
  hasArrived,
  isOfRepository,
  lastCommitOf,
  matches,
  newPathOf,
} from "../judge/index.ts";
import type { Snapshot } from "../repository/index.ts";
import { excerptsOf, hasText, type Source } from "../source/index.ts";
import { CannotCheck, isNotCloned } from "../unchecked.ts";
import { type Lines, linesInPlaceOf, textOfLines } from "./closest-lines.ts";
import { mentionOf, type QuoteClaim, quoteClaimOf } from "./quote-claims.ts";
import { newHomeOf, quotedFile } from "./quoted-file.ts";

/** What became of one quote. */
export interface EvidenceOutcome {
  evidence: Evidence;
  state: EvidenceState;
  claim?: QuoteClaim;
  /** The file that has it now, or had it last. */
  source?: Source;
  /** What stands in its place. */
  lines?: Lines;
  baseline?: Baseline;
  /** Why it could not be checked. */
  obstacle?: CannotCheck;
  /** It was judged without the old code, which a fetch may bring. */
  lacksHistory?: boolean;
}

/** A hand-written file may have any number. */
const MOST_CHECKED = 20;

/** One for each quote, or none if the note is about another repository. */
export async function judgeEvidence(note: Note, snapshot: Snapshot): Promise<EvidenceOutcome[]> {
  const { evidence: all = [], anchors } = note;
  const claims = all.flatMap((evidence) => quoteClaimOf(evidence, anchors) ?? []);
  if (claims.length > 0 && !(await isOfRepository(note, claims, snapshot))) return [];
  const outcomes = await Array.fromAsync(all, (evidence, i) =>
    i >= MOST_CHECKED || faultOf(evidence)
      ? { evidence, state: "not_read" as const }
      : judge(evidence, note, snapshot),
  );
  // A note of no project, and without a record, may be about any repository.
  const isHere =
    claims.length > 0 ||
    note.isOwn ||
    anchors?.[REPOSITORY_KEY] === snapshot.id ||
    outcomes.some(({ state, evidence }) => state === "holds" && !evidence.absent);
  return isHere ? outcomes : [];
}

/** Throws only if git fails. */
async function judge(evidence: Evidence, note: Note, snapshot: Snapshot): Promise<EvidenceOutcome> {
  const claim = quoteClaimOf(evidence, note.anchors);
  try {
    return { evidence, claim, ...(await judgeIfReadable(evidence, claim, note, snapshot)) };
  } catch (obstacle) {
    if (!(obstacle instanceof CannotCheck) || obstacle.reason === "git_failed") throw obstacle;
    return { evidence, claim, state: "unchecked", obstacle };
  }
}

async function judgeIfReadable(
  evidence: Evidence,
  claim: QuoteClaim | undefined,
  note: Note,
  snapshot: Snapshot,
): Promise<Omit<EvidenceOutcome, "evidence">> {
  const { tree, history } = snapshot;
  const file = await quotedFile(evidence.file, snapshot);
  if (file === "not_read") return { state: file };
  const source = file === "missing" ? undefined : file;
  const places = source ? excerptsOf(source, mentionOf(evidence)).length : 0;
  const isThere = places > 0;
  if (isThere && (!claim || matches(claim, source)))
    return { state: claim && places < claim.places ? "ambiguous" : "holds", source };
  if (note.anchors?.[anchorKeyOf(evidence)] === EXCUSED) return { state: "excused", source };

  const home = isThere || evidence.absent ? undefined : await newHomeOf(evidence, tree);
  if (home) return { state: "moved", source: home };
  let past: Pick<EvidenceOutcome, "baseline" | "lacksHistory"> = {};
  try {
    const baseline =
      claim &&
      ((await baselineOf(snapshot, claim, !isThere)) ??
        (await baselineAtNote(snapshot, claim, await lastCommitOf(note, snapshot))));
    if (claim && !baseline) return { state: "not_in_checkout" };
    past = { baseline };
  } catch (obstacle) {
    const hasSurelyArrived = async () =>
      committedPathOf(note, snapshot) || (claim && (await hasArrived(claim, note.date, history)));
    if (!isNotCloned(obstacle) || !(await hasSurelyArrived())) throw obstacle;
    past = { lacksHistory: true };
  }
  const renamed =
    !source && evidence.absent ? await renamedFile(evidence, past.baseline, snapshot) : undefined;
  if (renamed && !hasText(renamed, evidence.quote)) return { ...past, state: "moved", source: renamed };
  return {
    ...past,
    state: "changed",
    source,
    lines: await linesInPlaceOf(evidence, source ?? renamed, past.baseline?.source, tree),
  };
}

async function renamedFile({ file, quote }: Evidence, baseline: Baseline = {}, { tree, history }: Snapshot) {
  const before = baseline.commit ? await history.treeAt(baseline.commit) : undefined;
  const path = await newPathOf(file, tree, before, baseline.source);
  return path && !faultOf({ file: path, quote }) ? (await tree.sources([path]))[0] : undefined;
}

/** With `isDetailed`, a broken quote comes with the commit that broke it. */
export async function evidenceVerdictOf(
  { evidence, state, claim, source, lines, baseline }: EvidenceOutcome,
  isDetailed: boolean,
  { history }: Snapshot,
): Promise<EvidenceVerdict> {
  const path = (lines?.source ?? source)?.path;
  const isBroken = state === "changed";
  return {
    state,
    ...sparse({
      path: path !== evidence.file && path,
      line: lines?.first,
      now: lines && textOfLines(lines),
      isFileGone: isBroken && !source,
      commit:
        isBroken && isDetailed && claim && (await culpritOf({ claim, is: "changed", baseline }, history)),
    }),
  };
}
