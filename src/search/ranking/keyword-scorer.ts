import type { Language } from "../analysis/languages.ts";
import { PrefixFilter } from "../analysis/prefix-filter.ts";
import { bodyOf, namesTextOf, type Searchable } from "../document.ts";
import type { Plan, Planner } from "../query/plan.ts";

/** How well an entry's words match a query. Each score is a share of the query's total IDF, so it means the same in any store. */
export interface KeywordScores {
  /** BM25: about 1 when every word is there once. */
  whole: number;
  /** The words that are there at all. */
  covered: number;
  /** The most that fall within a window of a passage's length, and of a sentence's. */
  passage: number;
  sentence: number;
  /** The words in the title, tags and aliases. */
  head: number;
  /** The query's adjacent terms that are also adjacent in the entry. */
  pairs: number;
  /** It holds more of the query than "the" and "of". */
  hasContent: boolean;
  language: Language;
}

/** Where a query's terms stand in a text of `length` terms. Each is given by its index in the plan. */
interface Occurrences {
  terms: number[];
  positions: number[];
  length: number;
}

const K1 = 1.2;
const B = 0.75;
const PASSAGE_TERMS = 70;
const SENTENCE_TERMS = 16;
const PAIR_DISTANCE = 2;

/** Scores entries against one query, from their text. */
export class KeywordScorer {
  readonly #plan: Plan;
  readonly #planner: Planner;
  readonly #filter: PrefixFilter;
  /** For each form of a query term, that term's index in the plan. */
  readonly #indexOf = new Map<string, number>();
  /** By that index, the term's share of the query's weight. */
  readonly #shares: number[];
  readonly #scored = new Map<Searchable, KeywordScores>();

  constructor(plan: Plan, planner: Planner) {
    const total = plan.queryTerms.reduce((sum, { weight }) => sum + weight, 0) || 1;
    this.#plan = plan;
    this.#planner = planner;
    this.#shares = plan.queryTerms.map(({ weight }) => weight / total);
    for (const [i, { forms }] of plan.queryTerms.entries())
      for (const form of forms) if (!this.#indexOf.has(form)) this.#indexOf.set(form, i);
    this.#filter = new PrefixFilter(this.#indexOf.keys());
  }

  /** For an entry, the function that gives the share of the query's weight in a part of its text. */
  coverageIn(document: Searchable): (text: string) => number {
    const language = this.#planner.languageOf(document, this.#plan);
    return (text) => {
      const found: Occurrences = { terms: [], positions: [], length: 0 };
      this.#find(text, language, found);
      return this.#bestWindow(found, Infinity);
    };
  }

  score(document: Searchable): KeywordScores {
    const scores = this.#scored.get(document) ?? this.#scoreAnew(document);
    this.#scored.set(document, scores);
    return scores;
  }

  #scoreAnew(document: Searchable): KeywordScores {
    const language = this.#planner.languageOf(document, this.#plan);
    const found: Occurrences = { terms: [], positions: [], length: 0 };
    this.#find(namesTextOf(document), language, found);
    const namesLength = found.length;
    this.#find(bodyOf(document), language, found);

    const shares = this.#shares;
    const [counts, lastSeen, paired] = [
      shares.map(() => 0),
      shares.map(() => -Infinity),
      shares.map(() => false),
    ];
    const scores = {
      whole: 0,
      covered: 0,
      passage: this.#bestWindow(found, PASSAGE_TERMS),
      sentence: this.#bestWindow(found, SENTENCE_TERMS),
      head: 0,
      pairs: 0,
      hasContent: false,
      language,
    };
    for (let i = 0; i < found.terms.length; i++) {
      const term = found.terms[i] as number;
      const position = found.positions[i] as number;
      const share = shares[term] as number;
      if (counts[term] === 0) {
        scores.covered += share;
        scores.hasContent ||= this.#plan.queryTerms[term]?.kind !== "function";
        if (position < namesLength) scores.head += share;
      }
      if (term > 0 && !paired[term] && position - (lastSeen[term - 1] as number) <= PAIR_DISTANCE) {
        paired[term] = true;
        scores.pairs += Math.min(share, shares[term - 1] as number);
      }
      counts[term] = (counts[term] as number) + (position < namesLength ? 2 : 1);
      lastSeen[term] = position;
    }
    const norm = K1 * (1 - B + (B * (found.length + namesLength)) / (this.#plan.averageLength || 1));
    scores.whole = counts.reduce(
      (sum, count, term) => sum + ((shares[term] as number) * count * (K1 + 1)) / (count + norm),
      0,
    );
    return scores;
  }

  /** Adds the query's terms in `text` to `found`, as if it followed the text before. */
  #find(text: string, language: Language, found: Occurrences): void {
    const offset = found.length;
    found.length += this.#planner.analyser.scanTerms(text, language, this.#filter, (form, position) => {
      const term = this.#indexOf.get(form);
      if (term === undefined) return;
      found.terms.push(term);
      found.positions.push(offset + position);
    });
  }

  /** The largest share of the query's weight within any `width` terms in a row. */
  #bestWindow({ terms, positions }: Occurrences, width: number): number {
    if (terms.length === 0) return 0;
    const shares = this.#shares;
    const inside = shares.map(() => 0);
    let best = 0;
    let share = 0;
    for (let first = 0, last = 0; last < terms.length; last++) {
      const entering = terms[last] as number;
      if ((inside[entering] as number)++ === 0) share += shares[entering] as number;
      for (; (positions[last] as number) - (positions[first] as number) >= width; first++) {
        const leaving = terms[first] as number;
        if (--(inside[leaving] as number) === 0) share -= shares[leaving] as number;
      }
      best = Math.max(best, share);
    }
    return best;
  }
}
