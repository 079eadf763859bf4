import { calibrated } from "../../embed/embedder.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Word } from "../../search/analysis/analyser.ts";
import type { CandidateQuery, Vector } from "../../search/backend.ts";
import type { OpenIndex } from "../../search/request.ts";
import { cosine } from "../../search/vector.ts";
import type { Catalog } from "../catalog/index.ts";
import { namesAlternative, namesOtherPlace } from "./contrast.ts";
import { Profile, type Text, withoutBoilerplate } from "./profile.ts";

/** How alike two texts are. Each measure runs from 0 to about 1, and is the same from both sides. */
export interface Likeness {
  /** The share of terms that they have in common, the rare ones counting most. */
  words: number;
  /** The terms in common, unweighted, as a share of the shorter body's. */
  containment: number;
  /** The share of each title's terms that the other text has. */
  titles: number;
  /** The share of identifiers that they have in common. */
  names: number;
  /** By the model: 0 for unrelated texts and 1 for paraphrases. Absent unless both have a vector. */
  meaning?: number;
  /** One is about staging, say, and the other about production. */
  isOfOtherPlace: boolean;
}

export interface Neighbour extends Likeness {
  entry: Entry;
}

export type Candidate = Pick<Neighbour, "entry" | "meaning">;

export interface Scored {
  entry: Entry;
  score: number;
}

export interface NeighbourQuery extends Pick<CandidateQuery, "accepts" | "limit"> {
  /** With it, the entries nearest in meaning are candidates too. That takes time in proportion to the store. */
  vector?: Vector;
  /** Entries to compare besides those that the index proposes. */
  also?: string[];
}

/** A text with its terms and names as numbers, which compare many times faster than strings. */
interface Subject {
  terms: number[];
  bodyTermCount: number;
  titleTerms: number[];
  names: number[];
  /** The sum of its terms' weights; 0 until they are known. */
  weight: number;
  vector: Vector | undefined;
  /** Kept only where `namesOtherPlace` could need it. */
  profile: Profile | undefined;
}

/** Where the text that is being compared has a term or name. */
const IN = { text: 1, title: 2, names: 4 };
/** The start of a body tells its subject. */
const COMPARED_CHARACTERS = 1000;
/** In backticks, a plain word is an identifier too. */
const QUOTED_NAME = /`\w{3,}(?=[`(])/g;
const MOST_SEARCH_TERMS = 32;
/** Common terms cost the most and tell the least. Past this many postings, the rarest third by weight is enough. */
const ENOUGH = { postings: 2000, weight: 1 / 3 };

/** Finds the entries near a text, and measures their likeness. It caches, so make a new one when the index changes. */
export class Comparer {
  readonly index: OpenIndex;
  readonly #catalog: Catalog;
  readonly #subjects = new Map<Text, Subject>();
  readonly #numbers = new Map<string, number>();
  // By a term's number. Names are numbered like terms.
  readonly #terms: string[] = [];
  /** -1 until the index has been asked. */
  readonly #frequencies: number[] = [];
  readonly #weights: number[] = [];
  /** `IN` flags; all 0 between comparisons. */
  readonly #marks: number[] = [];

  constructor(catalog: Catalog, index: OpenIndex) {
    this.#catalog = catalog;
    this.index = index;
  }

  get isLarge(): boolean {
    return this.#subjects.size > 1000;
  }

  /** The entries that the index proposes, in no order, with their `meaning` if the query has a vector. */
  async candidatesFor(
    text: Text,
    { also = [], accepts, limit, vector }: NeighbourQuery,
  ): Promise<Candidate[]> {
    const own = this.#subjectOf(text);
    await this.#weigh([own]);
    const terms = this.#searchTerms(own);
    const query = { terms, vector, limit, accepts, required: [] };
    const found = terms.length || vector ? await this.index.backend.candidates(query) : [];
    const nearness = new Map(found.map(({ key, cosines }) => [key, cosines?.[0]]));
    return [...new Set([...nearness.keys(), ...also])].flatMap((key) => {
      const entry = this.#catalog.byKey.get(key);
      return entry ? { entry, meaning: this.#calibrated(nearness.get(key)) } : [];
    });
  }

  async neighboursOf(text: Text, query: NeighbourQuery): Promise<Neighbour[]> {
    return this.measured(text, await this.candidatesFor(text, query), query);
  }

  /** The likeness of a text that is not stored yet to these entries, without a search. */
  async draftAgainst(text: Text, vector: Vector | undefined, entries: Entry[]): Promise<Neighbour[]> {
    const own = this.#subjectOf(text);
    own.vector = vector;
    await this.#weigh([own]);
    return this.measured(
      text,
      entries.map((entry) => ({ entry })),
      {},
    );
  }

  /** The query's candidates, each with its whole likeness. No model runs: a stored entry has the vector that the cache holds. */
  async measured(
    text: Text,
    candidates: Candidate[],
    query: Pick<NeighbourQuery, "vector">,
  ): Promise<Neighbour[]> {
    const entries = candidates.map(({ entry }) => entry);
    const [own, others] = [this.#subjectOf(text), entries.map((entry) => this.#subjectOf(entry))];
    await this.#weigh(others);
    if (this.index.embedder && !query.vector) this.#readVectors([text, ...entries], [own, ...others]);

    this.#mark(own, 1);
    const neighbours = candidates.map(({ entry, meaning }, i) => {
      const other = others[i] as Subject;
      const nearness = own.vector && other.vector && cosine(own.vector, other.vector);
      return this.#measure(own, other, entry, meaning ?? this.#calibrated(nearness));
    });
    this.#mark(own, -1);
    return neighbours;
  }

  #calibrated(nearness: number | undefined): number | undefined {
    const { embedder } = this.index;
    return embedder && nearness !== undefined ? calibrated(nearness, embedder.calibration) : undefined;
  }

  /** `own` must be marked. */
  #measure(own: Subject, other: Subject, entry: Entry, meaning: number | undefined): Neighbour {
    const [marks, weights] = [this.#marks, this.#weights];
    let shared = 0;
    for (const term of other.terms) if ((marks[term] as number) & IN.text) shared += weights[term] as number;
    const count = (numbers: number[], flag: number) => {
      let found = 0;
      for (const number of numbers) if ((marks[number] as number) & flag) found++;
      return found;
    };
    const ofOwnTitle = count(other.terms, IN.title) / own.titleTerms.length || 0;
    const ofOtherTitle = count(other.titleTerms, IN.text) / other.titleTerms.length || 0;
    return {
      entry,
      words: shared / Math.sqrt(own.weight * other.weight) || 0,
      containment: count(other.terms, IN.text) / Math.min(own.bodyTermCount, other.bodyTermCount) || 0,
      titles: (ofOwnTitle + ofOtherTitle) / 2,
      names: count(other.names, IN.names) / Math.sqrt(own.names.length * other.names.length) || 0,
      meaning,
      isOfOtherPlace: Boolean(own.profile && other.profile && namesOtherPlace(own.profile, other.profile)),
    };
  }

  #mark({ terms, titleTerms, names }: Subject, sign: 1 | -1): void {
    const add = (numbers: number[], flag: number) => {
      for (const number of numbers) (this.#marks[number] as number) += sign * flag;
    };
    add(terms, IN.text);
    add(titleTerms, IN.title);
    add(names, IN.names);
  }

  #subjectOf(text: Text & { searchBody?: string }): Subject {
    const known = this.#subjects.get(text);
    if (known) return known;
    // Properties are left out: notes of one kind share them without sharing a subject.
    const { title, body, searchBody = body } = text;
    const { analyser } = this.index.planner;
    const start = searchBody.slice(0, COMPARED_CHARACTERS);
    const [inTitle, inBody] = [analyser.words(title), analyser.words(withoutBoilerplate(start))];
    const language = analyser.languageOfWords(inTitle, inBody);
    const [terms, names] = [new Set<number>(), new Set<number>()];
    const add = (words: Word[]) => {
      for (const word of words) {
        if (analyser.isStopWord(word, language)) continue;
        if (word.isName) names.add(this.#numberOf(word.text));
        for (const term of analyser.termsOf(word, language)) terms.add(this.#numberOf(term));
      }
      return terms.size;
    };
    const bodyTermCount = add(inBody);
    add(inTitle);
    for (const name of start.match(QUOTED_NAME) ?? []) names.add(this.#numberOf(name.slice(1)));
    const profile = new Profile({ title, body: start }, analyser, language);
    const subject = {
      terms: [...terms],
      bodyTermCount,
      titleTerms: [...profile.titleStems].map(this.#numberOf),
      names: [...names],
      weight: 0,
      vector: undefined,
      profile: namesAlternative(profile) ? profile : undefined,
    };
    this.#subjects.set(text, subject);
    return subject;
  }

  readonly #numberOf = (term: string): number => {
    const known = this.#numbers.get(term);
    if (known !== undefined) return known;
    this.#numbers.set(term, this.#terms.length);
    this.#frequencies.push(-1);
    this.#weights.push(0);
    this.#marks.push(0);
    return this.#terms.push(term) - 1;
  };

  /** Asks the index, in one call, about the terms that are new to this comparer. */
  async #weigh(subjects: Subject[]): Promise<void> {
    const unweighed = subjects.filter(({ weight }) => weight === 0);
    const unknown = new Set<number>();
    for (const { terms } of unweighed)
      for (const term of terms) if (this.#frequencies[term] === -1) unknown.add(term);
    if (unknown.size > 0) {
      const { backend, planner } = this.index;
      const terms = [...unknown];
      const { entries, frequencies } = await backend.statistics(
        terms.map((term) => this.#terms[term] as string),
      );
      for (const [i, term] of terms.entries()) {
        this.#frequencies[term] = frequencies[i] ?? 0;
        this.#weights[term] = planner.weightOf(frequencies[i] ?? 0, entries);
      }
    }
    for (const subject of unweighed)
      subject.weight = subject.terms.reduce((sum, term) => sum + (this.#weights[term] as number), 0);
  }

  #readVectors(texts: Text[], subjects: Subject[]): void {
    const vectors = this.index.cachedVectors(texts.filter((_, i) => !subjects[i]?.vector));
    for (const subject of subjects) subject.vector ??= vectors.shift();
  }

  /** The rarest terms first. Those that only one entry holds, as a rule this one, cost nothing and do not count. */
  #searchTerms(subject: Subject): CandidateQuery["terms"] {
    const frequencyOf = (term: number) => this.#frequencies[term] as number;
    const terms: CandidateQuery["terms"] = [];
    let [postings, covered, counted] = [0, 0, 0];
    for (const term of subject.terms.toSorted((a, b) => frequencyOf(a) - frequencyOf(b))) {
      const frequency = frequencyOf(term);
      const weight = this.#weights[term] as number;
      postings += frequency;
      const isEnough = postings > ENOUGH.postings && covered >= ENOUGH.weight * subject.weight;
      if (isEnough || (frequency > 1 && ++counted > MOST_SEARCH_TERMS)) break;
      if (frequency > 0) terms.push({ term: this.#terms[term] as string, weight });
      if (frequency > 1) covered += weight;
    }
    return terms;
  }
}
