import { compareText } from "../../base/text.ts";
import type { Plan } from "../query/plan.ts";
import type { Hit, Match, SearchRequest } from "../request.ts";
import { fuse, isEnglish, meaningOf, meaningShare, type Signals } from "./fusion.ts";
import { matchOf } from "./match.ts";

export interface Circumstances {
  text: string;
  /** `keyword` whenever the query has no vector. */
  mode: SearchRequest["mode"];
  isEnglishOnly: boolean;
  /** The candidates have met the query's operators, which is reason enough to show them. */
  isDemanded: boolean;
}

// Every entry is somewhere near any query; one that shares no word with it has to be clearly so.
const LEAST_MEANING = { absolute: 0.12, ofBest: 0.45 };
const FEW_HITS = 3;
const USUAL_LIMIT = 10;
const FAR_BEHIND = 0.4;

/** Orders the candidates, drops those that have nothing to do with the query, and judges the rest. */
export function rank(
  candidates: Signals[],
  plan: Plan,
  { text, mode, isEnglishOnly, isDemanded }: Circumstances,
): { hits: Hit[]; match: Match } {
  const trustsMeaning = mode !== "keyword" && (!isEnglishOnly || isEnglish(text, candidates));
  const share =
    mode === "hybrid" ? meaningShare(candidates, plan.hasNames, trustsMeaning) : Number(mode === "semantic");
  const nearest = candidates.reduce((best, { meanings }) => Math.max(best, meaningOf(meanings)), 0);
  const least =
    trustsMeaning || mode === "semantic"
      ? Math.max(LEAST_MEANING.absolute, LEAST_MEANING.ofBest * nearest)
      : Infinity;
  const ranked = candidates
    .filter(({ evidence, meanings }) => isDemanded || evidence.hasContent || meaningOf(meanings) >= least)
    .map((signals) => ({ signals, score: Math.max(0.001, fuse(signals, share)) }))
    .sort((a, b) => b.score - a.score || compareText(a.signals.key, b.signals.key));
  const match = matchOf(
    ranked.map(({ signals }) => signals),
    plan,
    trustsMeaning,
  );
  return {
    hits: ranked.map(({ signals: { key, meanings }, score }) => ({
      key,
      score,
      passage: trustsMeaning ? nearestPassage(meanings) : undefined,
    })),
    match: match === "none" && isDemanded && ranked.length > 0 ? "weak" : match,
  };
}

/**
 * Every hit costs tokens. Without a match a few will do; beside a strong one, those far behind are
 * noise, unless the caller has asked for a long list.
 */
export function worthShowing(
  { hits, match }: { hits: Hit[]; match: Match },
  limit: number,
  hasMeaning: boolean,
): Hit[] {
  if (match === "none") return hits.slice(0, FEW_HITS);
  if (match === "weak" || !hasMeaning || limit > USUAL_LIMIT) return hits;
  return hits.filter(({ score }, i) => i < FEW_HITS || score >= FAR_BEHIND * (hits[0]?.score ?? 0));
}

function nearestPassage(meanings: number[]): number | undefined {
  if (meanings.length < 2) return undefined;
  const passages = meanings.slice(1);
  return passages.indexOf(passages.reduce((a, b) => Math.max(a, b)));
}
