import { calibrated, type Embedder } from "../embed/embedder.ts";
import { Analyser } from "./analysis/analyser.ts";
import type { Stemming } from "./analysis/languages.ts";
import type { CandidateQuery, SearchBackend, Vector } from "./backend.ts";
import type { SearchDocument } from "./document.ts";
import { requiredBy, testFor } from "./query/conditions.ts";
import { type Plan, Planner, searchTerms, unmatchedTerms } from "./query/plan.ts";
import { parseQuery } from "./query/syntax.ts";
import { respell } from "./query/typos.ts";
import { Weigher } from "./ranking/evidence.ts";
import { keywordScore, type Signals } from "./ranking/fusion.ts";
import { literalHits, literalTest } from "./ranking/literal.ts";
import { rank, worthShowing } from "./ranking/rank.ts";
import type { Hit, Neighbour, Ranking, SearchRequest } from "./request.ts";

export interface SearcherParts {
  documents: ReadonlyMap<string, SearchDocument>;
  backend: SearchBackend;
  stemming: Stemming | undefined;
  embedder: Embedder | undefined;
  /** Nothing if there is no model, or no entry has a vector to compare it with. */
  embed(query: string): Promise<Vector | undefined>;
}

/** Answers queries from an index that is up to date. */
export class Searcher {
  readonly planner: Planner;
  readonly #parts: SearcherParts;

  constructor(parts: SearcherParts) {
    this.#parts = parts;
    this.planner = new Planner(new Analyser(parts.stemming), parts.backend);
  }

  async search(request: SearchRequest): Promise<Ranking> {
    const { query, mode, accepts } = request;
    if (mode === "literal" || !/[\p{L}\p{N}]/u.test(query)) return this.#searchLiterally(request);
    const { ranking, plan } = await this.#rank(request);
    const respelt =
      mode !== "semantic" && (await respell(query, plan, accepts, { ...this.#parts, planner: this.planner }));
    if (!respelt) return ranking;
    const { ranking: retry } = await this.#rank({ ...request, query: respelt });
    const helps = retry.match === "strong" && (retry.hits[0]?.score ?? 0) > (ranking.hits[0]?.score ?? 0);
    return helps ? { ...retry, correctedQuery: respelt } : ranking;
  }

  /** The entries near a text, by its rarest words and by its vector. */
  async neighbours(
    text: string,
    query: Pick<CandidateQuery, "vector" | "accepts" | "limit">,
  ): Promise<Neighbour[]> {
    const plan = await this.planner.plan(text);
    const found = await this.#weigh(plan, new Weigher(plan, this.planner.analyser), "calibration", {
      ...query,
      terms: searchTerms(plan),
      required: [],
    });
    return found.map(({ key, evidence, meanings }) => ({
      key,
      keyword: keywordScore(evidence),
      similarity: meanings[0],
    }));
  }

  async #rank({ query, mode, accepts, limit }: SearchRequest): Promise<{ ranking: Ranking; plan: Plan }> {
    const { planner } = this;
    const { text, prefixes, condition } = parseQuery(query);
    const [vector, plan] = await Promise.all([
      mode === "keyword" || !text ? undefined : this.#parts.embed(text),
      planner.plan(text, prefixes),
    ]);
    const isSemantic = mode === "semantic" && vector !== undefined;
    const weigher = new Weigher(plan, this.planner.analyser);
    const required = condition ? requiredBy(condition, planner, plan) : [];
    const pool = limit + (vector ? 20 : 10);
    const found = await this.#weigh(plan, weigher, "queryCalibration", {
      terms: isSemantic ? [] : searchTerms(plan),
      vector,
      limit: pool,
      accepts: condition ? this.#narrowed(accepts, testFor(condition, planner, plan)) : accepts,
      required,
    });
    const isEnglishOnly = this.#parts.embedder?.multilingual === false;
    const isDemanded = required.length > 0;
    const ranked = rank(found, plan, { text, mode: vector ? mode : "keyword", isEnglishOnly, isDemanded });
    const exempt = condition ? await this.#holders(query, accepts, pool) : [];
    if (exempt.length > 0) {
      const others = ranked.hits.filter(({ key }) => !exempt.some((hit) => hit.key === key));
      return {
        plan,
        ranking: { hits: [...exempt, ...others], match: "strong", relevance: await this.#relevanceTo(query) },
      };
    }
    const hits = mode === "keyword" ? ranked.hits : worthShowing(ranked, limit, vector !== undefined);
    return {
      plan,
      ranking: {
        hits,
        match: ranked.match,
        unmatchedTerms: unmatchedTerms(plan),
        relevance: (document) => weigher.coverageIn(document),
      },
    };
  }

  async #searchLiterally({ query, accepts, limit }: SearchRequest): Promise<Ranking> {
    const hits = literalHits(query, this.#parts.documents.values(), accepts).slice(0, limit + 10);
    return { hits, match: hits.length ? "strong" : "none", relevance: await this.#relevanceTo(query) };
  }

  /** The entries that hold the whole query. They are exempt from operators, so that `rm -rf` finds `rm -rf`. */
  async #holders(query: string, accepts: (key: string) => boolean, limit: number): Promise<Hit[]> {
    const plan = await this.planner.plan(query);
    const found = await this.#weigh(plan, new Weigher(plan, this.planner.analyser), "queryCalibration", {
      terms: searchTerms(plan),
      limit,
      accepts: this.#narrowed(accepts, literalTest(query)),
      required: requiredBy(
        { kind: "phrase", text: query.replace(/(?<=^|\s)[-"]+|["*]+(?=\s|$)/g, "") },
        this.planner,
        plan,
      ),
    });
    return found
      .map(({ key, evidence }) => ({ key, score: 1 + keywordScore(evidence) }))
      .sort((a, b) => b.score - a.score);
  }

  async #weigh(
    plan: Plan,
    weigher: Weigher,
    scale: "calibration" | "queryCalibration",
    query: CandidateQuery,
  ): Promise<Signals[]> {
    const { backend, documents } = this.#parts;
    if (plan.entries === 0 || (query.terms.length === 0 && !query.vector)) return [];
    const calibration = this.#parts.embedder?.[scale];
    const weighed: Signals[] = [];
    for (const { key, cosines = [] } of await backend.candidates(query)) {
      const document = documents.get(key);
      const meanings = calibration ? cosines.map((cosine) => calibrated(cosine, calibration)) : [];
      if (document) weighed.push({ key, evidence: weigher.weigh(document), meanings });
    }
    return weighed;
  }

  #narrowed(accepts: (key: string) => boolean, test: (document: SearchDocument) => boolean) {
    // Both sides of the index may ask about one entry.
    const verdicts = new Map<string, boolean>();
    return (key: string) => {
      const document = this.#parts.documents.get(key);
      const verdict = verdicts.get(key) ?? (document !== undefined && accepts(key) && test(document));
      verdicts.set(key, verdict);
      return verdict;
    };
  }

  /** A passage that holds the query as it was typed beats any that only has its words. */
  async #relevanceTo(query: string): Promise<Ranking["relevance"]> {
    const weigher = new Weigher(await this.planner.plan(query), this.planner.analyser);
    const needle = query.trim().toLowerCase();
    return (document) => {
      const weigh = weigher.coverageIn(document);
      return (text) => weigh(text) + (text.toLowerCase().includes(needle) ? 1 : 0);
    };
  }
}
