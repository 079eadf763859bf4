// How far entries bear on a text that nobody wrote as a query. Unlike a search's score, which only orders the hits,
// relevance is on one scale for all texts and stores, so it can decide whether to speak at all.
import { searchTerms } from "./query/plan.ts";
import { candidatesFor } from "./ranking/candidates.ts";
import { isEnglish, keywordScore, nearestPassage, semanticScore } from "./ranking/fusion.ts";
import { KeywordScorer } from "./ranking/keyword-scorer.ts";
import type { Hit, OpenIndex, Ranking } from "./request.ts";

/** From `worthShowing` on, an entry helps more often than it distracts. From `close` on, it seldom is beside the point. */
export const RELEVANCE = { worthShowing: 0.45, close: 0.7 };

const CANDIDATES = 12;
/**
 * A vague text is near many entries, and a large store has a near one for any text. So meaning counts only above that of
 * the runners-up. Where the store is too small to have those, `usual` stands in.
 */
const BACKGROUND = { places: [3, 4, 5, 6, 7], usual: 0.27, most: 0.5, share: 0.75 };
const WORDS = { rare: 0.2, score: 0.15, withoutMeaning: 1.5 };
/** Each further subject, and each further entry, is one more chance of a match by luck. */
const LUCK = { subjects: 0.12, entries: 0.015, fromEntries: 40 };

type Rated = Hit & { scorer: KeywordScorer };

/** The entries near any of the subjects, the most relevant first. Each has its relevance as its score. */
export async function rate(
  subjects: string[],
  accepts: (key: string) => boolean,
  index: OpenIndex,
): Promise<Ranking> {
  const all = await Promise.all(subjects.map((subject) => rateFor(subject, accepts, index)));
  const best = new Map<string, Rated>();
  for (const hit of all.flat().sort((a, b) => b.score - a.score))
    if (!best.has(hit.key)) best.set(hit.key, hit);
  const luck = LUCK.subjects * Math.log(subjects.length);
  const hits = [...best.values()].map(({ key, score, passage }) => ({ key, score: score - luck, passage }));
  const top = hits[0]?.score ?? 0;
  return {
    hits,
    match: top >= RELEVANCE.close ? "strong" : "weak",
    relevance: (document) => best.get(document.key)?.scorer.coverageIn(document) ?? (() => 0),
  };
}

async function rateFor(
  subject: string,
  accepts: (key: string) => boolean,
  index: OpenIndex,
): Promise<Rated[]> {
  const { planner, embedder } = index;
  const [plan, vector] = await Promise.all([planner.plan(subject), index.embed(subject)]);
  const scorer = new KeywordScorer(plan, planner);
  const retrieval = { terms: searchTerms(plan), vector, limit: CANDIDATES, accepts, required: [], scorer };
  const candidates = await candidatesFor(retrieval, index);

  const trustsMeaning = vector && (embedder?.multilingual !== false || isEnglish(subject, candidates));
  const meanings = candidates.map(semanticScore).sort((a, b) => b - a);
  const runnersUp = BACKGROUND.places.map((place) => meanings[place] ?? BACKGROUND.usual);
  const background = Math.min(BACKGROUND.most, runnersUp.reduce((a, b) => a + b) / runnersUp.length);
  // The subject's weight, counted in words that only one entry has.
  const rareWords =
    plan.queryTerms.reduce((sum, { weight }) => sum + weight, 0) / planner.weightOf(1, plan.entries);
  const luck = LUCK.entries * Math.log(Math.max(1, plan.entries / LUCK.fromEntries));
  return candidates.map((candidate) => {
    const { key, keywords, similarities } = candidate;
    const words = keywords.hasContent
      ? WORDS.rare * Math.sqrt(keywords.passage * rareWords) + WORDS.score * keywordScore(keywords)
      : 0;
    if (!trustsMeaning || similarities.length === 0)
      return { key, scorer, score: WORDS.withoutMeaning * words - luck };
    const meaning = semanticScore(candidate) - BACKGROUND.share * background;
    return { key, scorer, score: words + meaning - luck, passage: nearestPassage(similarities) };
  });
}
