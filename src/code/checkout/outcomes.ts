// Puts together what became of a note's names and of its quotes.
import type { Note, Verdict } from "../checker.ts";
import { NO_FINDINGS } from "../checker.ts";
import { type EvidenceOutcome, evidenceVerdictOf, judgeEvidence } from "../evidence/index.ts";
import { type Claim, type Claims, judgeAll, type Outcome, uncheckedOf, verdictOf } from "../judge/index.ts";
import type { Snapshot } from "../repository/index.ts";

export interface Outcomes {
  names: Outcome[];
  quotes: EvidenceOutcome[];
}

/** Where the writer has said which lines matter, an edit to other code that the note names does not. */
export async function outcomesOf(note: Note, claims: Claim[], snapshot: Snapshot): Promise<Outcomes> {
  const [names, quotes] = [await judgeAll(note, claims, snapshot), await judgeEvidence(note, snapshot)];
  const hasEvidence = quotes.some(({ state }) => state !== "excused" && state !== "not_read");
  const isGuess = ({ is }: Outcome) => hasEvidence && (is === "changed" || is === "unknown");
  return {
    names: names.map((outcome) => (isGuess(outcome) ? { ...outcome, is: "intact" } : outcome)),
    quotes,
  };
}

export async function verdictFrom(
  { names, quotes }: Outcomes,
  gap: Claims["gap"],
  isDetailed: boolean,
  snapshot: Snapshot,
): Promise<Verdict | undefined> {
  const obstacle = quotes.find((quote) => quote.obstacle)?.obstacle;
  const unchecked =
    uncheckedOf(names, gap) ?? (obstacle && { reason: obstacle.reason, detail: obstacle.detail });
  const verdict = await verdictOf(names, unchecked, isDetailed, snapshot);
  if (quotes.length === 0) return verdict;
  const evidence = await Array.fromAsync(quotes, (quote) => evidenceVerdictOf(quote, isDetailed, snapshot));
  return { ...(verdict ?? NO_FINDINGS), evidence };
}
