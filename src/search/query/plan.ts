import { clip } from "../../base/text.ts";
import { type Analyser, languageMark, likeliest } from "../analysis/analyser.ts";
import { LANGUAGES, type Language } from "../analysis/languages.ts";
import { foldAccents, type Piece, piecesOf } from "../analysis/pieces.ts";
import { type Sieve, sieveFor } from "../analysis/runs.ts";
import { bitOf } from "../analysis/stop-words.ts";
import type { CandidateQuery, SearchBackend } from "../backend.ts";

/** One thing that a query asks for. */
export interface Concept {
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
  concepts: Concept[];
  /** Those of the store. A query is too short to tell its own, so it is stemmed in each. */
  languages: Language[];
  /** It names a person, a product or an identifier. */
  hasNames: boolean;
  entries: number;
  averageLength: number;
}

const MOST_CONCEPTS = 256;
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

  constructor(analyser: Analyser, backend: SearchBackend) {
    this.analyser = analyser;
    this.#backend = backend;
  }

  indexChanged(): void {
    this.#languages = undefined;
  }

  async plan(text: string, prefixes: string[] = []): Promise<Plan> {
    const languages = this.#languages ?? (await this.#findLanguages());
    const completed = await Promise.all(
      prefixes.slice(0, 16).map((prefix) => this.#complete(prefix, languages)),
    );
    const concepts = this.#conceptsOf(text, languages)
      .filter(({ word }) => !completed.some((prefix) => prefix?.word === `${word}*`))
      .concat(completed.filter((prefix) => prefix !== undefined));
    const content = concepts.filter(({ kind }) => kind !== "function");
    const { entries, averageLength, frequencies } = await this.#backend.statistics(
      content.flatMap(({ forms }) => forms),
    );
    let next = 0;
    for (const concept of content) {
      for (const _ of concept.forms)
        concept.frequency = Math.min(entries, concept.frequency + (frequencies[next++] ?? 0));
      concept.weight = Math.log((entries + UNSEEN_ENTRIES + 1) / (concept.frequency + 0.5));
    }
    const hasNames =
      /[^\s.!?]\s+\p{Lu}\p{L}/u.test(text) ||
      concepts.some(({ kind, frequency }) => kind === "joined" && frequency > 0);
    return { concepts, languages, hasNames, entries, averageLength };
  }

  piecesOf(text: string): Piece[] {
    return this.analyser.runs(text).flatMap((run) => piecesOf(run.text));
  }

  formsOf(piece: Piece, languages: Language[]): string[] {
    if (languages.length === 1) return this.analyser.formsOf(piece, languages[0] as Language);
    return [...new Set(languages.flatMap((language) => this.analyser.formsOf(piece, language)))];
  }

  #conceptsOf(text: string, languages: Language[]): Concept[] {
    const runs = this.analyser.runs(text);
    const language = bitOf(likeliest(runs, languages));
    const isFunctionWord = ({ stops, text }: (typeof runs)[number]) =>
      (stops & language) !== 0 && !isAcronym(text);
    // In "to be or not to be" they are all there is.
    const hasContent = !runs.every(isFunctionWord);
    const concepts = new Map<string, Concept>();
    for (const run of runs) {
      for (const piece of piecesOf(run.text)) {
        if (concepts.size >= MOST_CONCEPTS) return [...concepts.values()];
        const forms = this.formsOf(piece, languages);
        const kind = hasContent && isFunctionWord(run) ? "function" : piece.kind;
        const known = concepts.get(forms[0] ?? "");
        if (known && known.kind !== "function") continue;
        concepts.set(forms[0] ?? "", {
          word: piece.text,
          source: run.text,
          kind,
          forms,
          frequency: 0,
          weight: FUNCTION_WORD_WEIGHT,
        });
      }
    }
    return [...concepts.values()];
  }

  async #complete(prefix: string, languages: Language[]): Promise<Concept | undefined> {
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

/** What lets the analyser skip the words that cannot give these terms; it works only where all entries are English. */
export function sieveOf({ languages }: Plan, terms: Iterable<string>): Sieve | undefined {
  return languages.length === 1 && languages[0] === "english" ? sieveFor(terms) : undefined;
}

/** The words and names of the query that no entry holds. */
export function unmatchedTerms({ concepts }: Plan): string[] {
  const unknown = concepts.filter(
    ({ kind, frequency }) => (kind === "word" || kind === "prefix") && frequency === 0,
  );
  return [...new Set(unknown.map(({ source }) => clip(source.toLowerCase(), 64)))].slice(0, 10);
}

/** The rarest words find the candidates: a pasted page has hundreds, and common ones cost the most. */
export function searchTerms({ concepts }: Plan): CandidateQuery["terms"] {
  return concepts
    .filter(({ frequency }) => frequency > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_SEARCH_TERMS)
    .flatMap(({ forms, weight }) => forms.map((term) => ({ term, weight })));
}

/** IT, US, WHERE and HAVING are meant. */
function isAcronym(word: string): boolean {
  return /^[A-Z]{2,}$/.test(word);
}
