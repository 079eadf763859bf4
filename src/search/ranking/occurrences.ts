import type { Analyser } from "../analysis/analyser.ts";
import type { Language } from "../analysis/languages.ts";
import type { Numbered } from "../analysis/recent-entries.ts";
import type { Sieve } from "../analysis/runs.ts";
import type { Searchable } from "../document.ts";

/** Where a query's concepts stand among an entry's terms. */
export interface Occurrences {
  places: number[];
  concepts: number[];
  length: number;
  headLength: number;
  language: Language;
}

/** Finds one query's concepts in entries. */
export class Finder {
  readonly #analyser: Analyser;
  readonly #conceptOf: ReadonlyMap<string, number>;
  readonly #sieve: Sieve | undefined;
  #numbered:
    | { numbers: Map<string, number>; size: number; conceptOf: Map<number, number>; marks: Int32Array }
    | undefined;

  constructor(analyser: Analyser, conceptOf: ReadonlyMap<string, number>, sieve: Sieve | undefined) {
    this.#analyser = analyser;
    this.#conceptOf = conceptOf;
    this.#sieve = sieve;
  }

  in(document: Searchable): Occurrences {
    const recent = this.#analyser.recent.get(document);
    if (recent) return this.#inNumbered(recent);
    const { terms, headLength, language } = this.#analyser.analyse(document, this.#sieve);
    const found: Occurrences = { places: [], concepts: [], length: terms.length, headLength, language };
    for (let place = 0; place < terms.length; place++) {
      const term = terms[place] as string;
      const concept = term.length === 0 ? undefined : this.#conceptOf.get(term);
      if (concept === undefined) continue;
      found.places.push(place);
      found.concepts.push(concept);
    }
    return found;
  }

  #inNumbered({ terms, headLength, language }: Numbered): Occurrences {
    const { conceptOf, marks } = this.#byNumber();
    const found: Occurrences = { places: [], concepts: [], length: terms.length, headLength, language };
    for (let place = 0; place < terms.length; place++) {
      const term = terms[place] as number;
      const concept = (marks[(term >> 5) & 7] as number) & (1 << term) ? conceptOf.get(term) : undefined;
      if (concept === undefined) continue;
      found.places.push(place);
      found.concepts.push(concept);
    }
    return found;
  }

  /** `marks` has a bit for the low byte of each number, which spares most terms the look-up. */
  #byNumber() {
    const { numbers } = this.#analyser.recent;
    if (this.#numbered?.numbers === numbers && this.#numbered.size === numbers.size) return this.#numbered;
    const [conceptOf, marks] = [new Map<number, number>(), new Int32Array(8)];
    for (const [form, concept] of this.#conceptOf) {
      const number = numbers.get(form);
      if (number === undefined) continue;
      conceptOf.set(number, concept);
      marks[(number >> 5) & 7] = (marks[(number >> 5) & 7] as number) | (1 << number);
    }
    this.#numbered = { numbers, size: numbers.size, conceptOf, marks };
    return this.#numbered;
  }
}
