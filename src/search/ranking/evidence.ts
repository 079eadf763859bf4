import type { Analyser } from "../analysis/analyser.ts";
import type { Language } from "../analysis/languages.ts";
import type { Sieve } from "../analysis/runs.ts";
import type { Searchable } from "../document.ts";
import { type Concept, type Plan, sieveOf } from "../query/plan.ts";
import { Finder } from "./occurrences.ts";

/** What an entry's words say for it. Each figure is a share of the query's weight, so it means the same in any store. */
export interface Evidence {
  /** BM25: about 1 when every word is there once. */
  whole: number;
  /** The words that are there at all. */
  covered: number;
  /** The most that stand within one passage, and within one sentence. */
  passage: number;
  sentence: number;
  /** The words in the title, tags and aliases. */
  head: number;
  /** The query's neighbours that are neighbours here too. */
  pairs: number;
  /** It holds more of the query than "the" and "of". */
  hasContent: boolean;
  language: Language;
}

const K1 = 1.2;
const B = 0.75;
const PASSAGE_TERMS = 70;
const SENTENCE_TERMS = 16;
const PAIR_DISTANCE = 2;

/** Weighs entries against one query. */
export class Weigher {
  readonly #analyser: Analyser;
  readonly #sieve: Sieve | undefined;
  readonly #finder: Finder;
  readonly #conceptOf = new Map<string, number>();
  readonly #concepts: Concept[];
  readonly #shares: number[];
  readonly #averageLength: number;
  readonly #counts: Uint32Array;
  readonly #lastSeen: Int32Array;
  readonly #paired: Uint8Array;

  constructor(plan: Plan, analyser: Analyser) {
    const { concepts, averageLength } = plan;
    const total = concepts.reduce((sum, { weight }) => sum + weight, 0) || 1;
    this.#shares = concepts.map(({ weight }) => weight / total);
    this.#concepts = concepts;
    this.#averageLength = averageLength || 1;
    for (const [i, { forms }] of concepts.entries())
      for (const form of forms) if (!this.#conceptOf.has(form)) this.#conceptOf.set(form, i);
    this.#analyser = analyser;
    this.#sieve = sieveOf(plan, this.#conceptOf.keys());
    this.#finder = new Finder(analyser, this.#conceptOf, this.#sieve);
    this.#counts = new Uint32Array(concepts.length);
    this.#lastSeen = new Int32Array(concepts.length);
    this.#paired = new Uint8Array(concepts.length);
  }

  /** For an entry, the function that gives the share of the query's weight in a part of its text. */
  coverageIn(document: Searchable): (text: string) => number {
    const analyser = this.#analyser;
    const language = this.#sieve ? "english" : analyser.analyse(document).language;
    return (text) => {
      const found = this.#counts.fill(0);
      let share = 0;
      for (const term of analyser.termsOf(analyser.runs(text, this.#sieve), language)) {
        const concept = term.length === 0 ? undefined : this.#conceptOf.get(term);
        if (concept === undefined || found[concept]) continue;
        found[concept] = 1;
        share += this.#shares[concept] as number;
      }
      return share;
    };
  }

  weigh(document: Searchable): Evidence {
    const { places, concepts, length, headLength, language } = this.#finder.in(document);
    const [shares, counts, lastSeen, paired] = [
      this.#shares,
      this.#counts.fill(0),
      this.#lastSeen.fill(0),
      this.#paired.fill(0),
    ];
    const evidence = {
      whole: 0,
      covered: 0,
      passage: 0,
      sentence: 0,
      head: 0,
      pairs: 0,
      hasContent: false,
      language,
    };
    for (let i = 0; i < places.length; i++) {
      const place = places[i] as number;
      const concept = concepts[i] as number;
      const share = shares[concept] as number;
      if (counts[concept] === 0) {
        evidence.covered += share;
        evidence.hasContent ||= this.#concepts[concept]?.kind !== "function";
        if (place < headLength) evidence.head += share;
      }
      if (
        concept > 0 &&
        counts[concept - 1] &&
        !paired[concept] &&
        place - (lastSeen[concept - 1] as number) <= PAIR_DISTANCE
      ) {
        paired[concept] = 1;
        evidence.pairs += Math.min(share, shares[concept - 1] as number);
      }
      counts[concept] = (counts[concept] as number) + (place < headLength ? 2 : 1);
      lastSeen[concept] = place;
    }
    const norm = K1 * (1 - B + (B * (length + headLength)) / this.#averageLength);
    for (let concept = 0; concept < counts.length; concept++) {
      const count = counts[concept] as number;
      evidence.whole += ((shares[concept] as number) * count * (K1 + 1)) / (count + norm);
    }
    evidence.passage = this.#bestWindow(places, concepts, PASSAGE_TERMS);
    evidence.sentence = this.#bestWindow(places, concepts, SENTENCE_TERMS);
    return evidence;
  }

  #bestWindow(places: number[], concepts: number[], width: number): number {
    const [shares, inside] = [this.#shares, this.#counts.fill(0)];
    let [best, share] = [0, 0];
    for (let first = 0, last = 0; last < places.length; last++) {
      const entering = concepts[last] as number;
      if ((inside[entering] as number)++ === 0) share += shares[entering] as number;
      for (; (places[last] as number) - (places[first] as number) >= width; first++) {
        const leaving = concepts[first] as number;
        if (--(inside[leaving] as number) === 0) share -= shares[leaving] as number;
      }
      best = Math.max(best, share);
    }
    return best;
  }
}
