import { sparse } from "../../base/sparse.ts";
import { formatAnchor } from "../../entry/anchors.ts";
import { hasFindings, type Note, type Verdict } from "../checker.ts";
import { isInstructionFile, judgeInstructions } from "../instructions/index.ts";
import { type Claims, claimsIn, claimsOf } from "../judge/index.ts";
import { type Read, type Snapshot, tracking } from "../repository/index.ts";
import { factsAt, renewed } from "./facts.ts";
import { outcomesOf, verdictFrom } from "./outcomes.ts";
import type { Saved, SavedVerdicts } from "./saved-verdicts.ts";

/** A note's verdict, and the facts that it rests on. */
export interface Judged extends Pick<Saved, "verdict" | "facts"> {
  /** The verdict with its details, which holds only in the snapshot of that `state`. */
  detailed?: { verdict?: Verdict; state: string };
}

/** Takes the saved verdict if its facts still hold, and otherwise judges the note. */
export async function verdictOn(
  note: Note,
  isDetailed: boolean,
  snapshot: Snapshot,
  cache: SavedVerdicts,
): Promise<Judged> {
  const saved = cache.get(note);
  const standing = saved && (await renewed(saved.facts, snapshot));
  if (standing && !(isDetailed && hasFindings(saved.verdict)))
    return { verdict: saved.verdict, facts: standing };

  const start = performance.now();
  if (isInstructionFile(note)) {
    const reads = new Set<Read>();
    const full = await tracking(reads, () => judgeInstructions(note, snapshot));
    const verdict = full && { ...full, gone: full.gone.map(({ ref, now }) => ({ ref, ...sparse({ now }) })) };
    const facts = await factsAt(full?.unchecked ? reads.add("history ") : reads, snapshot);
    if (!full?.unchecked) cache.set(note, { verdict, facts }, standing ? 0 : performance.now() - start);
    return { verdict, facts, detailed: { verdict: full, state: snapshot.state } };
  }
  const { claims, gap, facts: dayFacts } = await claimsWithFacts(note, snapshot, saved?.found);
  const reads = new Set(dayFacts.map(({ read }) => read));
  const outcomes = await tracking(reads, () => outcomesOf(note, claims, snapshot));
  // What was judged without part of the history holds only until a fetch.
  const isProvisional =
    gap ||
    [...outcomes.names, ...outcomes.quotes].some((outcome) => outcome.obstacle || outcome.lacksHistory);
  const facts = await factsAt(isProvisional ? reads.add("history ") : reads, snapshot);
  const verdictWith = (details: boolean) => verdictFrom(outcomes, gap, details, snapshot);
  const verdict = await verdictWith(false);
  if (!isProvisional) {
    const anchors = Object.fromEntries(
      claims.map(({ mention, anchor }) => [mention.ref, formatAnchor(anchor)]),
    );
    const found = note.anchors ? undefined : { anchors, facts: dayFacts };
    cache.set(note, { verdict, facts, found }, standing ? 0 : performance.now() - start);
  }
  return {
    verdict,
    facts,
    detailed: isDetailed ? { verdict: await verdictWith(true), state: snapshot.state } : undefined,
  };
}

/** Finding what a note without a record named is the slow part of its check, and no edit changes the answer. */
async function claimsWithFacts(
  note: Note,
  snapshot: Snapshot,
  found: Saved["found"],
): Promise<Claims & Pick<Saved, "facts">> {
  const facts = found && (await renewed(found.facts, snapshot));
  if (facts) return { claims: claimsIn(found.anchors, note), facts };
  const reads = new Set<Read>();
  return {
    ...(await tracking(reads, () => claimsOf(note, snapshot))),
    facts: await factsAt(reads, snapshot),
  };
}
