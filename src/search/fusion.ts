import { compareText } from "../base/text.ts";
import { type Calibration, calibrated } from "../embed/embedder.ts";
import type { Candidate } from "./backend.ts";

export interface Hit {
  key: string;
  score: number;
}

export type Match = "strong" | "weak" | "none";

const KEYWORD_WEIGHT = 0.5;
const LEAST_MEANING = 0.15;

/** Adds the two sides' scores. Unlike ranks, they are absolute, so they can also tell a weak match. */
export function fuse(candidates: Candidate[], calibration: Calibration | undefined): Hit[] {
  return candidates
    .flatMap(({ key, keyword, cosine }) => {
      // Until an entry has its vector, its keywords stand in for its meaning.
      const meaning =
        cosine === undefined || !calibration ? Math.min(keyword, 1) * 0.7 : calibrated(cosine, calibration);
      if (keyword === 0 && meaning < LEAST_MEANING) return [];
      return { key, score: KEYWORD_WEIGHT * keyword + (1 - KEYWORD_WEIGHT) * Math.max(meaning, 0) };
    })
    .sort((a, b) => b.score - a.score || compareText(a.key, b.key));
}

export function matchOf([best]: Hit[]): Match {
  const score = best?.score ?? 0;
  return score >= 0.45 ? "strong" : score >= 0.1 ? "weak" : "none";
}
