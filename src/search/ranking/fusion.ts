import type { ScoredCandidate } from "./candidates.ts";
import type { KeywordScores } from "./keyword-scorer.ts";

/** The weight of the semantic score, where the keyword score's is 1. */
const MEANING = { least: 0.6, most: 2, growth: 3, besideNames: 0.5, unreadable: 0.2 };

/** If a cue is nearer to the query than the text is, the similarity rises by this share of the difference. */
const CUE_SHARE = 0.6;

/** About 1 when every word of the query is there, in its order. */
export function keywordScore({ whole, covered, passage, sentence, pairs, head }: KeywordScores): number {
  return 0.45 * whole + 0.1 * covered + 0.2 * passage + 0.05 * sentence + 0.2 * pairs + 0.1 * head;
}

/** A weighted mean of the whole entry's similarity and its best passage's, which a nearer cue raises. */
export function semanticScore({ similarities, cue }: ScoredCandidate): number {
  const whole = similarities[0] ?? 0;
  let passage = similarities[1] ?? whole;
  for (let i = 2; i < similarities.length; i++) passage = Math.max(passage, similarities[i] as number);
  return raisedByCue(0.25 * whole + 0.75 * passage, cue);
}

export function raisedByCue(similarity: number, cue = similarity): number {
  return similarity + CUE_SHARE * Math.max(0, cue - similarity);
}

/**
 * The share of the score that comes from meaning. It grows with the best candidate's similarity. It is lower
 * when the query has a name or an identifier, which models tell apart poorly.
 */
export function semanticWeight(
  candidates: ScoredCandidate[],
  hasNames: boolean,
  isReadable: boolean,
): number {
  const nearest = candidates.reduce((best, candidate) => Math.max(best, semanticScore(candidate)), 0);
  const trust = Math.min(MEANING.most, Math.max(MEANING.least, MEANING.growth * nearest ** 2));
  const weight = isReadable ? trust * (hasNames ? MEANING.besideNames : 1) : MEANING.unreadable;
  return weight / (1 + weight);
}

/** Whether the query and the best candidates are English. An English-only model finds all Russian texts alike. */
export function isEnglish(query: string, candidates: ScoredCandidate[]): boolean {
  const otherScripts = query.match(/[^\P{L}\p{sc=Latin}]/gu)?.length ?? 0;
  if (otherScripts > 0 && otherScripts > 0.2 * (query.match(/\p{L}/gu)?.length ?? 0)) return false;
  const isEnglishText = ({ keywords }: ScoredCandidate) => keywords.language === "english";
  if (candidates.every(isEnglishText)) return true;
  const leaders = candidates.toSorted((a, b) => fuse(b, 0.2) - fuse(a, 0.2)).slice(0, 3);
  return 2 * leaders.filter(isEnglishText).length >= leaders.length;
}

/** A weighted sum of the keyword and semantic scores. Unlike rank fusion, it keeps the gaps between hits. */
export function fuse(candidate: ScoredCandidate, share: number): number {
  const { keywords, similarities } = candidate;
  const keyword = keywordScore(keywords);
  // Until an entry has its vector, its keywords stand in for its meaning.
  const meaning = similarities.length ? semanticScore(candidate) : Math.min(keyword, 0.8);
  return (1 - share) * keyword + share * meaning;
}

/** The index of the passage that is nearest in meaning; nothing for an entry without passages. */
export function nearestPassage([, ...passages]: number[]): number | undefined {
  return passages.length ? passages.indexOf(passages.reduce((a, b) => Math.max(a, b))) : undefined;
}
