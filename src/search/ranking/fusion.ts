import type { Plan } from "../query/plan.ts";
import type { Match } from "../request.ts";
import type { Evidence } from "./evidence.ts";

/** One candidate, seen from both sides. */
export interface Signals {
  evidence: Evidence;
  /** Calibrated cosines: the whole entry's, then its passages'. Empty without vectors. */
  meanings: number[];
}

export function keywordScore({ whole, passage, sentence }: Evidence): number {
  return 0.5 * whole + 0.3 * passage + 0.2 * sentence;
}

export function meaningOf(meanings: number[]): number {
  return ((meanings[0] ?? 0) + meanings.reduce((a, b) => Math.max(a, b))) / 2;
}

/** Adds the two sides' scores. Unlike ranks, they are absolute, so they can also tell a weak match. */
export function fuse({ evidence, meanings }: Signals, meaningWeight: number): number {
  const keyword = keywordScore(evidence);
  // Until an entry has its vector, its keywords stand in for its meaning.
  const meaning = meanings.length ? meaningOf(meanings) : Math.min(keyword, 1) * 0.8;
  return (1 - meaningWeight) * keyword + meaningWeight * meaning;
}

export function meaningWeightFor(plan: Plan): number {
  return plan.averageLength > 300 ? 0.25 : 0.45;
}

export function matchOf(score: number): Match {
  return score >= 0.45 ? "strong" : score >= 0.15 ? "weak" : "none";
}
