// How a query becomes a ranking: parse, retrieve, score, boost, judge, cut. Nothing else orders results.
import { compareText, words } from "../base/text.ts";
import type { Vector } from "./backend.ts";
import { requiredBy, testFor } from "./query/conditions.ts";
import { type Plan, searchTerms, unmatchedTerms } from "./query/plan.ts";
import { type ParsedQuery, parseQuery } from "./query/syntax.ts";
import { respell } from "./query/typos.ts";
import { unfinishedIn } from "./query/unfinished.ts";
import { candidatesFor, narrowed, type Retrieval, type ScoredCandidate } from "./ranking/candidates.ts";
import {
  fuse,
  isEnglish,
  keywordScore,
  nearestPassage,
  semanticScore,
  semanticWeight,
} from "./ranking/fusion.ts";
import { KeywordScorer } from "./ranking/keyword-scorer.ts";
import { literalHits, literalTest } from "./ranking/literal.ts";
import { matchOf } from "./ranking/match.ts";
import {
  boostOwnProject,
  breakTiesByUse,
  correctionsFirst,
  keepOwnProject,
  titleTest,
  typedTitlesFirst,
  withNewer,
} from "./ranking/order.ts";
import type { Hit, Match, OpenIndex, Ranking, SearchRequest } from "./request.ts";

/** Candidates beyond `limit` that each side proposes, since the backend's own order is only rough. */
const SPARE_CANDIDATES = 10;
/** An entry that shares no word with the query needs this similarity, and this share of the best one's. */
const LEAST_SIMILARITY = { absolute: 0.12, ofBest: 0.45 };
const FEW_HITS = 3;
const SENTENCE_WORDS = 4;
/** A hit under this share of the best score is noise. */
const FAR_BEHIND = 0.5;

/** A request with its query understood. */
interface Query extends SearchRequest, ParsedQuery {
  /** The query is looked for as it stands, and not by its words. */
  isLiteral: boolean;
  plan: Plan;
  scorer: KeywordScorer;
  /** Groups of terms, one of each of which every hit must hold. */
  required: string[][];
  /** Under way in the model's thread, so that this one can work on the words meanwhile. */
  embedding?: Promise<Vector | undefined>;
}

interface Retrieved {
  candidates: ScoredCandidate[];
  /** The entries that hold the query as it was typed, where that is what counts. */
  verbatim: Hit[];
  hasVector?: boolean;
}

interface Scored {
  hits: (Hit & { candidate?: ScoredCandidate })[];
  /** False if the query has no vector, or is in a language that the model does not know. */
  trustsMeaning: boolean;
}

/** Ranks the query as it was typed and, where that has a word which no entry holds, as it may have been meant. */
export async function search(request: SearchRequest, index: OpenIndex): Promise<Ranking> {
  const query = await parse(request, index);
  if (query.isLiteral) return rank(query, index);
  const respelt =
    request.mode !== "semantic" && (await respell(request.query, query.plan, request.accepts, index));
  const asTyped = {
    ...(await rank(query, index)),
    removedByOperators: await removedByOperators(query, index),
    hasExclusion: query.condition?.kind === "all" && query.condition.parts.some(({ kind }) => kind === "not"),
  };
  const rankAs = async (text: string) => rank(await parse({ ...request, query: text }, index), index);

  if (asTyped.match !== "strong" && asTyped.removedByOperators && quotesInPassing(request.query)) {
    const unquoted = request.query.replace(/["“”]/g, "");
    const freer = await rankAs(unquoted);
    const hasLostBest = !asTyped.hits.some(({ key }) => key === freer.hits[0]?.key);
    if (hasLostBest) return { ...freer, correctedQuery: unquoted };
  }
  // Among operators a word must be there whole, so only a `*` lets it be unfinished.
  const mayBeIncomplete =
    request.isTyping && query.condition && /^[^"]*(?<!\S)\p{L}[\p{L}\p{N}]+$/u.test(request.query);
  if (mayBeIncomplete && (asTyped.unmatchedTerms?.length || asTyped.hits.length === 0)) {
    const completed = await rankAs(`${request.query}*`);
    if (completed.hits.length > 0 && completed.match !== "none") return completed;
  }
  if (!respelt) return asTyped;
  const corrected = await rankAs(respelt);
  const helps = corrected.match === "strong" && bestScore(corrected.hits) > bestScore(asTyped.hits);
  return helps ? { ...corrected, correctedQuery: respelt } : asTyped;
}

async function rank(query: Query, index: OpenIndex): Promise<Ranking> {
  const retrieved = await retrieve(query, index);
  const scored = score(retrieved, query, index);
  const boosted = await boost(scored, query, index);
  const match = judge(boosted, query, index);
  const hits = await cut(boosted, match, query);
  if (query.isLiteral || retrieved.verbatim.length > 0)
    return { hits, match, relevance: await verbatimRelevance(query, index) };
  const relevance: Ranking["relevance"] = (document) => query.scorer.coverageIn(document);
  return { hits, match, relevance, unmatchedTerms: unmatchedTerms(query.plan) };
}

/** How many of the hits that the query's words would give fail its operators. */
async function removedByOperators(query: Query, index: OpenIndex): Promise<number> {
  const { condition, plan } = query;
  if (!condition || query.isTyping) return 0;
  const { hits, match } = await rank(
    { ...query, condition: undefined, required: [], dropsLaggards: true, newerOf: undefined },
    index,
  );
  const [passes, isVerbatim] = [testFor(condition, index.planner, plan), literalTest(query.query)];
  const documents = match === "none" ? [] : hits.flatMap(({ key }) => index.documents.get(key) ?? []);
  return documents.filter((document) => !passes(document) && !isVerbatim(document)).length;
}

/** 1. Finds the operators, weighs the words against the index, and starts to embed the text. */
async function parse(request: SearchRequest, index: OpenIndex): Promise<Query> {
  const { planner, embed } = index;
  const isLiteral = request.mode === "literal" || !/[\p{L}\p{N}]/u.test(request.query);
  const parsed: ParsedQuery = isLiteral ? { text: request.query, prefixes: [] } : parseQuery(request.query);
  const embedding = isLiteral || request.mode === "keyword" || !parsed.text ? undefined : embed(parsed.text);
  const unfinished = request.isTyping && !isLiteral ? await unfinishedIn(request.query, index) : undefined;
  const plan = await planner.plan(parsed.text, parsed.prefixes, unfinished);
  const required = parsed.condition ? requiredBy(parsed.condition, planner, plan) : [];
  return {
    ...request,
    ...parsed,
    isLiteral,
    plan,
    scorer: new KeywordScorer(plan, planner),
    required,
    embedding,
  };
}

/** 2. Asks the backend for the entries that pass the filters and operators, and lead by their words or their vectors. */
async function retrieve(query: Query, index: OpenIndex): Promise<Retrieved> {
  const { plan, scorer, condition, embedding, required, isPreferred } = query;
  if (query.isLiteral)
    return { candidates: [], verbatim: literalHits(query.query, index.documents.values(), query.accepts) };
  const limit = query.limit + SPARE_CANDIDATES;
  const accepts = condition
    ? narrowed(query.accepts, testFor(condition, index.planner, plan), index)
    : query.accepts;
  const byWords: Retrieval = {
    terms: searchTerms(plan),
    limit,
    accepts,
    required,
    scorer,
  };
  // Scores the keyword candidates while the query is embedded; the scorer caches them. Not worth a database round trip.
  if (embedding && query.mode === "hybrid" && !index.backend.distributed) await candidatesFor(byWords, index);
  const vector = await embedding;
  const retrieval = { ...byWords, vector, ...(query.mode === "semantic" && vector && { terms: [] }) };
  const candidates = await candidatesFor(retrieval, index);
  // Other projects' entries can fill the candidates, and leave none of the caller's own to boost.
  if (isPreferred && candidates.length >= limit) {
    const found = new Set(candidates.map(({ key }) => key));
    const isMissingOwn = (key: string) => !found.has(key) && isPreferred(key) && accepts(key);
    candidates.push(
      ...(await candidatesFor({ ...retrieval, limit: FEW_HITS, accepts: isMissingOwn }, index)),
    );
  }
  return {
    candidates,
    hasVector: Boolean(vector),
    verbatim: condition || hasOption(query) ? await verbatimHits(query, limit, index) : [],
  };
}

/** 3. Adds each candidate's keyword and semantic scores, and drops those that have nothing to do with the query. */
function score(
  { candidates, verbatim, hasVector }: Retrieved,
  query: Query,
  { embedder }: OpenIndex,
): Scored {
  const mode = hasVector ? query.mode : "keyword";
  const trustsMeaning =
    mode !== "keyword" && (embedder?.multilingual !== false || isEnglish(query.text, candidates));
  const weight =
    mode === "hybrid"
      ? semanticWeight(candidates, query.plan.hasNames, trustsMeaning)
      : Number(mode === "semantic");
  const nearest = Math.max(0, ...candidates.map(semanticScore));
  const least =
    trustsMeaning || mode === "semantic"
      ? Math.max(LEAST_SIMILARITY.absolute, LEAST_SIMILARITY.ofBest * nearest)
      : Infinity;
  const isRelated = (candidate: ScoredCandidate) =>
    query.required.length > 0 || candidate.keywords.hasContent || semanticScore(candidate) >= least;
  const others = candidates
    .filter((candidate) => isRelated(candidate) && !verbatim.some(({ key }) => key === candidate.key))
    .map((candidate) => ({
      key: candidate.key,
      score: Math.max(0.001, fuse(candidate, weight)),
      passage: trustsMeaning ? nearestPassage(candidate.similarities) : undefined,
      candidate,
    }));
  return { hits: [...verbatim, ...others], trustsMeaning };
}

/** 4. Sorts, with a boost for the caller's project. Use breaks exact ties, and a title that is being typed goes first. */
async function boost(scored: Scored, query: Query, index: OpenIndex): Promise<Scored> {
  const sorted = boostOwnProject(scored.hits, query, index).sort(
    (a, b) => b.score - a.score || compareText(a.key, b.key),
  );
  const hits = keepOwnProject(await breakTiesByUse(sorted, query), query);
  return { ...scored, hits: typedTitlesFirst(hits, query, index) };
}

/** 5. Tells whether the leading hits hold an answer. */
function judge({ hits, trustsMeaning }: Scored, query: Query, index: OpenIndex): Match {
  const candidates = hits.flatMap(({ candidate }) => candidate ?? []);
  const hasVerbatim = candidates.length < hits.length;
  if (hasVerbatim || hits.some(titleTest(query, index))) return "strong";
  const match = matchOf(candidates, query.plan, trustsMeaning);
  // An entry that meets the query's operators is what was asked for, however low it scores.
  return match === "none" && query.required.length > 0 && hits.length > 0 ? "weak" : match;
}

/** 6. Keeps the hits that are worth their tokens, each stale one behind its correction, and adds what may replace them. */
async function cut({ hits }: Scored, match: Match, query: Query): Promise<Hit[]> {
  const { mode, condition } = query;
  const dropsNoise = query.dropsLaggards && hits.every(({ candidate }) => candidate);
  const least = dropsNoise ? FAR_BEHIND * bestScore(hits) : 0;
  const kept = hits.filter(
    ({ score }, i) => i < FEW_HITS || (score >= least && (match !== "none" || mode === "keyword")),
  );
  // Only a search by meaning adds corrections that did not match. In the others, every hit must have the query's words.
  const addsCorrections = (mode === "hybrid" || mode === "semantic") && !condition;
  const ordered = correctionsFirst(kept, query, addsCorrections);
  return addsCorrections && match !== "none" ? withNewer(ordered, query) : ordered;
}

/** The entries that hold the whole query. They are exempt from its operators, so that `rm -rf` finds `rm -rf`. */
async function verbatimHits({ query, accepts }: Query, limit: number, index: OpenIndex): Promise<Hit[]> {
  const { planner } = index;
  const plan = await planner.plan(query);
  const phrase = { kind: "phrase", text: query.replace(/(?<=^|\s)[-"]+|["*]+(?=\s|$)/g, "") } as const;
  const retrieval: Retrieval = {
    terms: searchTerms(plan),
    limit,
    accepts: narrowed(accepts, literalTest(query), index),
    required: requiredBy(phrase, planner, plan),
    scorer: new KeywordScorer(plan, planner),
  };
  return (await candidatesFor(retrieval, index)).map(({ key, keywords }) => ({
    key,
    score: 1 + keywordScore(keywords),
  }));
}

/** For snippets: a sentence that holds the query as it was typed beats any that only has its words. */
async function verbatimRelevance({ query }: Query, { planner }: OpenIndex): Promise<Ranking["relevance"]> {
  const scorer = new KeywordScorer(await planner.plan(query), planner);
  const needle = query.trim().toLowerCase();
  return (document) => {
    const coverage = scorer.coverageIn(document);
    return (text) => coverage(text) + (text.toLowerCase().includes(needle) ? 1 : 0);
  };
}

/** As in `how do I turn off the "file fallback"`: a sentence, whose quotes need not ask for an exact phrase. */
function quotesInPassing(query: string): boolean {
  const outside = query.replace(/["“][^"“”]*["”]/g, " ");
  return (
    outside !== query &&
    !/(?:^|\s)-|\b(?:AND|OR|NOT)\b/.test(outside) &&
    words(outside).length >= SENTENCE_WORDS
  );
}

/** As in `rm -rf`, where the words alone say little. */
const hasOption = ({ query }: Query) => /(?:^|\s)-\p{L}/u.test(query);

const bestScore = (hits: Hit[]) => hits.reduce((best, { score }) => Math.max(best, score), 0);
