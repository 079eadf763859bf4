import { bodyOf, namesTextOf, type Searchable } from "../document.ts";
import { LANGUAGE_CODES, LANGUAGES, type Language, type Stemming } from "./languages.ts";
import { foldAccents, isPlainWord, type Piece, piecesOf } from "./pieces.ts";
import type { PrefixFilter } from "./prefix-filter.ts";
import { stem } from "./stemmers.ts";
import { bitOf, stopWordTable } from "./stop-words.ts";
import { scanWords } from "./words.ts";

/** A word, or a name of several parts. */
export interface Word {
  text: string;
  /** The languages in which it is a stop word, a bit each. */
  stopWordIn: number;
  /** It looks like an identifier or an acronym. */
  isName: boolean;
  /** Its terms in the language that was last asked for. */
  language?: Language;
  terms: string[];
}

const ENGLISH = bitOf("english");
const NAME = /^[\w.:#-]*(?:[A-Za-z][._:#-]+\w|\w[A-Z])[\w.:#-]*$/;
const SAMPLED_WORDS = 400;
const CACHED = { words: 100_000, longest: 48 };
// Code and short English texts hold a few foreign function words by chance: "os", "var", "del".
const LEAST_FUNCTION_WORDS = { count: 2, share: 0.12 };

/** A term that no text yields. Entries in other languages than English carry it, so that a query can learn which stemmers to try. */
export function languageMark(language: Language): string {
  return `_${LANGUAGE_CODES[language]}`;
}

/** Turns text into terms: the stems of its words, and of the parts of its names. */
export class Analyser {
  readonly fixedLanguage: Language | undefined;
  readonly #stems: boolean;
  readonly #stopWords = stopWordTable();
  /** Splitting and stemming a word costs far more than looking it up. */
  readonly #known = new Map<string, Word>();
  readonly #languages = new WeakMap<Searchable, Language>();

  constructor(stemming?: Stemming) {
    this.#stems = stemming !== "none";
    this.fixedLanguage = stemming === "none" ? "english" : stemming;
  }

  words(text: string): Word[] {
    const words: Word[] = [];
    scanWords(text, (word) => words.push(this.#lookUp(word)));
    return words;
  }

  /** What the index gets. The title, tags and aliases count twice. */
  indexTerms(document: Searchable): string[] {
    const [names, body] = [this.words(namesTextOf(document)), this.words(bodyOf(document))];
    const language = this.languageOfWords(names, body);
    const terms: string[] = [];
    for (const words of [names, body, names])
      for (const word of words) for (const term of this.termsOf(word, language)) terms.push(term);
    if (language !== "english") terms.push(languageMark(language));
    return terms;
  }

  languageOf(document: Searchable): Language {
    const language =
      this.fixedLanguage ??
      this.#languages.get(document) ??
      this.languageOfWords(this.words(namesTextOf(document)), this.words(bodyOf(document)));
    this.#languages.set(document, language);
    return language;
  }

  languageOfWords(names: Word[], body: Word[]): Language {
    return this.fixedLanguage ?? detect(names.concat(body.slice(0, SAMPLED_WORDS)));
  }

  /** In capitals it is none: IT, US, WHERE and HAVING are meant. */
  isStopWord({ stopWordIn, text }: Word, language: Language): boolean {
    return stopWordIn !== 0 && (stopWordIn & bitOf(language)) !== 0 && !/^[A-Z]{2,}$/.test(text);
  }

  /**
   * Calls `visit` with each term of a text and its position, and returns the number of terms. In
   * English, terms that `filter` rules out are only counted, which is several times faster.
   */
  scanTerms(
    text: string,
    language: Language,
    filter: PrefixFilter,
    visit: (term: string, position: number) => void,
  ): number {
    let position = 0;
    const visitWord = (word: string, skipped: number) => {
      const terms = this.termsOf(this.#lookUp(word), language);
      position += skipped;
      for (let i = 0; i < terms.length; i++) visit(terms[i] as string, position++);
    };
    const skippedAtEnd = scanWords(text, visitWord, language === "english" ? filter : undefined);
    return position + skippedAtEnd;
  }

  /**
   * Accents are folded first, so that a word typed without them is found. Some stemmers need them
   * (configuración, configuraciones), so the stem of the word as written may be a second form.
   */
  formsOf({ text, kind }: Piece, language: Language): string[] {
    if (kind === "gram") return [text];
    const folded = foldAccents(text);
    if (!this.#stems) return [folded];
    const plain = foldAccents(stem(folded, language));
    const accented = folded === text ? plain : foldAccents(stem(text, language));
    return plain === accented ? [plain] : [plain, accented];
  }

  /** The term that stands for a whole word. */
  stemOf(text: string, language: Language): string {
    const terms = this.termsOf(this.#lookUp(text), language);
    return terms.length === 1 ? (terms[0] as string) : text;
  }

  clearCache(): void {
    this.#known.clear();
  }

  #lookUp(text: string): Word {
    const known = this.#known.get(text);
    if (known) return known;
    const word = {
      text,
      stopWordIn: this.#stopWords.get(text.toLowerCase()) ?? 0,
      isName: text.length <= CACHED.longest && NAME.test(text),
      language: undefined,
      terms: [],
    };
    if (this.#known.size >= CACHED.words) this.#known.clear();
    if (text.length <= CACHED.longest) this.#known.set(text, word);
    return word;
  }

  termsOf(word: Word, language: Language): string[] {
    if (word.language === language) return word.terms;
    word.language = language;
    word.terms =
      this.#stems && isPlainWord(word.text)
        ? [foldAccents(stem(word.text.toLowerCase(), language))]
        : piecesOf(word.text).flatMap((piece) => this.formsOf(piece, language));
    return word.terms;
  }
}

/** English, unless enough of the words are another language's stop words. */
function detect(words: Word[]): Language {
  let english = 0;
  let foreign = 0;
  for (const { stopWordIn } of words) {
    if (stopWordIn & ENGLISH) english++;
    else if (stopWordIn) foreign++;
  }
  const least = Math.max(LEAST_FUNCTION_WORDS.count, words.length * LEAST_FUNCTION_WORDS.share);
  if (foreign < least || foreign * 2 < english) return "english";
  const language = likeliest(words, LANGUAGES);
  const own = words.filter(({ stopWordIn, text }) => stopWordIn & bitOf(language) && !/^[a-z]$/i.test(text));
  return own.length >= least && new Set(own).size >= LEAST_FUNCTION_WORDS.count ? language : "english";
}

/** The language with the most stop words among the words; English wins a tie. */
export function likeliest(words: Word[], languages: Language[]): Language {
  const stopWords = [...new Set(words.filter(({ stopWordIn }) => stopWordIn))];
  const votes = (language: Language) =>
    stopWords.filter(({ stopWordIn }) => stopWordIn & bitOf(language)).length;
  const first = languages.includes("english") ? "english" : (languages[0] ?? "english");
  return languages.reduce((best, language) => (votes(language) > votes(best) ? language : best), first);
}
