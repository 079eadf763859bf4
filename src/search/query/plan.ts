import { clip } from "../../base/text.ts";
import { Analyser, languageMark, likeliest, type Word } from "../analysis/analyser.ts";
import { LANGUAGES, type Language, type Stemming } from "../analysis/languages.ts";
import { foldAccents, type Piece, piecesOf } from "../analysis/pieces.ts";
import type { CandidateQuery, SearchBackend } from "../backend.ts";
import type { Searchable } from "../document.ts";

/** One thing that a query asks for. */
export interface QueryTerm {
  word: string;
  /** The word or name, as typed, that it is part of. */
  source: string;
  kind: Piece["kind"] | "function" | "prefix";
  /** The terms that count as it. */
  forms: string[];
  /** A prefix whose `forms` are all that the index has. */
  isWholePrefix?: boolean;
  /** How many entries hold it; not looked up for a function word. */
  frequency: number;
  weight: number;
}

/** A query's words, weighed against the index. */
export interface Plan {
  /** In the query's order. */
  queryTerms: QueryTerm[];
  /** Those of the store. A query is too short to tell its own, so it is stemmed in each. */
  languages: Language[];
  /** It names a person, a product or an identifier. */
  hasNames: boolean;
  entries: number;
  averageLength: number;
}

/** A word that may not be typed to its end: it also stands for these terms of the index, and for these words. */
export interface Unfinished {
  start: string;
  terms: string[];
  words: string[];
}

const MOST_QUERY_TERMS = 256;
const MOST_SEARCH_TERMS = 32;
const MOST_COMPLETIONS = 200;
const LONGEST_SUFFIX = 7;
const FUNCTION_WORD_WEIGHT = 0.3;
// In a store of three entries, a word that two hold is not yet a common one.
const UNSEEN_ENTRIES = 10;

export class Planner {
  readonly analyser: Analyser;
  readonly #backend: SearchBackend;
  #languages: Language[] | undefined;

  constructor(stemming: Stemming | undefined, backend: SearchBackend) {
    this.analyser = new Analyser(stemming);
    this.#backend = backend;
  }

  indexChanged(): void {
    this.#languages = undefined;
  }

  async plan(text: string, prefixes: string[] = [], unfinished?: Unfinished): Promise<Plan> {
    const languages = this.#languages ?? (await this.#findLanguages());
    const completed = await Promise.all(
      prefixes.slice(0, 16).map((prefix) => this.#complete(prefix, languages)),
    );
    const queryTerms = this.#queryTermsOf(text, languages)
      .filter(({ word }) => !completed.some((prefix) => prefix?.word === `${word}*`))
      .concat(completed.filter((prefix) => prefix !== undefined));
    const content = queryTerms.filter(({ kind }) => kind !== "function");
    const last = unfinished && content.find(({ word }) => word === unfinished.start);
    if (last) {
      const stems = unfinished.words.flatMap((text) => this.formsOf({ text, kind: "word" }, languages));
      last.forms = [...new Set([...last.forms, ...unfinished.terms, ...stems])];
    }
    const { entries, averageLength, frequencies } = await this.#backend.statistics(
      content.flatMap(({ forms }) => forms),
    );
    let next = 0;
    for (const queryTerm of content) {
      for (const _ of queryTerm.forms)
        queryTerm.frequency = Math.min(entries, queryTerm.frequency + (frequencies[next++] ?? 0));
      queryTerm.weight = this.weightOf(queryTerm.frequency, entries);
    }
    const hasNames =
      /[^\s.!?]\s+\p{Lu}\p{L}/u.test(text) ||
      queryTerms.some(({ kind, frequency }) => kind === "joined" && frequency > 0);
    return { queryTerms, languages, hasNames, entries, averageLength };
  }

  /** The IDF of a term that `frequency` of the entries hold. */
  weightOf(frequency: number, entries: number): number {
    return Math.log((entries + UNSEEN_ENTRIES + 1) / (frequency + 0.5));
  }

  /** Detecting a language takes every word, so it is left out where the store has only one. */
  languageOf(document: Searchable, { languages }: Plan): Language {
    return languages.length === 1 ? (languages[0] as Language) : this.analyser.languageOf(document);
  }

  piecesOf(text: string): Piece[] {
    return this.analyser.words(text).flatMap((typed) => piecesOf(typed.text));
  }

  formsOf(piece: Piece, languages: Language[]): string[] {
    if (languages.length === 1) return this.analyser.formsOf(piece, languages[0] as Language);
    return [...new Set(languages.flatMap((language) => this.analyser.formsOf(piece, language)))];
  }

  #queryTermsOf(text: string, languages: Language[]): QueryTerm[] {
    const words = this.analyser.words(text);
    const language = likeliest(words, languages);
    const isFunctionWord = (word: Word) => this.analyser.isStopWord(word, language);
    // In "to be or not to be" they are all there is.
    const hasContent = !words.every(isFunctionWord);
    const queryTerms = new Map<string, QueryTerm>();
    for (const typed of words) {
      for (const piece of piecesOf(typed.text)) {
        if (queryTerms.size >= MOST_QUERY_TERMS) return [...queryTerms.values()];
        const forms = this.formsOf(piece, languages);
        const kind = hasContent && isFunctionWord(typed) ? "function" : piece.kind;
        const known = queryTerms.get(forms[0] ?? "");
        if (known && known.kind !== "function") continue;
        queryTerms.set(forms[0] ?? "", {
          word: piece.text,
          source: typed.text,
          kind,
          forms,
          frequency: 0,
          weight: FUNCTION_WORD_WEIGHT,
        });
      }
    }
    return [...queryTerms.values()];
  }

  async #complete(prefix: string, languages: Language[]): Promise<QueryTerm | undefined> {
    const piece = this.piecesOf(prefix).at(-1);
    if (!piece || piece.kind === "gram") return undefined;
    const start = foldAccents(piece.text);
    const longer = await this.#backend.termsStartingWith(start, MOST_COMPLETIONS);
    // The index holds stems, and configurat* is longer than the stem of configuration.
    const cuts = Array.from({ length: Math.min(LONGEST_SUFFIX, start.length - 3) }, (_, i) =>
      start.slice(0, -1 - i),
    );
    const { frequencies } = await this.#backend.statistics(cuts);
    const shorter = cuts.filter((_, i) => frequencies[i]).slice(0, 2);
    return {
      word: `${piece.text}*`,
      source: `${prefix}*`,
      kind: "prefix",
      forms: [...new Set([...longer, ...shorter, ...this.formsOf(piece, languages)])],
      isWholePrefix: longer.length < MOST_COMPLETIONS,
      frequency: 0,
      weight: 0,
    };
  }

  async #findLanguages(): Promise<Language[]> {
    const { fixedLanguage } = this.analyser;
    if (fixedLanguage) return [fixedLanguage];
    const { frequencies } = await this.#backend.statistics(LANGUAGES.map(languageMark));
    this.#languages = ["english", ...LANGUAGES.filter((_, i) => frequencies[i])];
    return this.#languages;
  }
}

/** The words and names of the query that no entry holds. */
export function unmatchedTerms({ queryTerms }: Plan): string[] {
  const unknown = queryTerms.filter(
    ({ kind, frequency }) => (kind === "word" || kind === "prefix") && frequency === 0,
  );
  return [...new Set(unknown.map(({ source }) => clip(source.toLowerCase(), 64)))].slice(0, 10);
}

/** The rarest words find the candidates: a pasted page has hundreds, and common ones cost the most. */
export function searchTerms({ queryTerms }: Plan): CandidateQuery["terms"] {
  return queryTerms
    .filter(({ frequency }) => frequency > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_SEARCH_TERMS)
    .flatMap(({ forms, weight }) => forms.map((term) => ({ term, weight })));
}
