import { words } from "../../base/text.ts";
import type { Analyser } from "../../search/analysis/analyser.ts";
import type { Language } from "../../search/analysis/languages.ts";
import { bodyOf, type SearchDocument } from "../../search/document.ts";

export interface Text {
  title: string;
  body: string;
}

const COMPARED_CHARACTERS = 20_000;
const LANGUAGE_SAMPLE = 300;

const FIELD_LABEL = /^\*\*[^*\n]{1,40}:\*\*/gm;
const TOP_HEADING = /^\s*# .*/;
/** With the heading above them, if there is one. */
const LINES_OF_LINKS =
  /^(?:#+ .{0,80}\n+)?(?:[-*+] +(?:\[\[[^\]\n]+\]\]|\[[^\]\n]+\]\([^)\n]+\)) *(?:\n|$))+/gm;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** Fewer than search ignores, since "not", "before" or "all" can be all that tells two facts apart. */
const FILLERS = new Set(
  `a an the and or but so as of in on at to for from by with is are was were be been it its this that there
   we you our they them has have do does s t because since than rather instead which`.split(/\s+/),
);

/** A text's wording. The words are all of them, in their order; the stems are distinct, and leave out fillers. */
export class Profile {
  readonly titleWords: string[];
  readonly titleStems: Set<string>;
  readonly #body: string;
  readonly #analyser: Analyser;
  readonly #language: Language;
  #bodyWords: string[] | undefined;
  #bodyStems: Set<string> | undefined;
  #stems: Set<string> | undefined;

  constructor({ title, body }: Text, analyser: Analyser, language?: Language) {
    this.#body = body;
    this.#analyser = analyser;
    this.#language =
      language ??
      analyser.languageOfWords(analyser.words(title), analyser.words(body.slice(0, LANGUAGE_SAMPLE)));
    this.titleWords = wordsOf(title);
    this.titleStems = this.#stemsOf(this.titleWords);
  }

  get bodyWords(): string[] {
    this.#bodyWords ??= wordsOf(withoutBoilerplate(this.#body.slice(0, COMPARED_CHARACTERS)));
    return this.#bodyWords;
  }

  get bodyStems(): Set<string> {
    this.#bodyStems ??= this.#stemsOf(this.bodyWords);
    return this.#bodyStems;
  }

  get stems(): Set<string> {
    this.#stems ??= this.bodyStems.union(this.titleStems);
    return this.#stems;
  }

  /** Whether the title has a stem that the body repeats and `others` lacks: a subject of its own. */
  hasSubjectBeyond(others: Set<string>): boolean {
    return this.titleStems.values().some((stem) => this.bodyStems.has(stem) && !others.has(stem));
  }

  #stemsOf(list: string[]): Set<string> {
    const stems = new Set<string>();
    for (const word of list) if (!FILLERS.has(word)) stems.add(this.#analyser.stemOf(word, this.#language));
    return stems;
  }
}

export type ProfileOf = (entry: SearchDocument) => Profile;

/** The share of the longer title that the other has too. */
export function titleOverlap({ titleStems: a }: Profile, { titleStems: b }: Profile): number {
  return a.intersection(b).size / Math.max(a.size, b.size) || 0;
}

export function profileOf(entry: SearchDocument, analyser: Analyser): Profile {
  return new Profile({ title: entry.title, body: bodyOf(entry) }, analyser);
}

/** Without its heading, its lists of links, and the `**Label:**` marks that all entries of a type share. */
export function withoutBoilerplate(body: string): string {
  const whole = body.replace(FIELD_LABEL, "");
  return whole.replace(TOP_HEADING, "").replace(LINES_OF_LINKS, "").trim() || whole;
}

/** Scripts without spaces are compared by character. */
function wordsOf(text: string): string[] {
  return words(text.replace(UNSPACED, " $& "));
}
