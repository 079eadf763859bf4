import { stemmer as arabic } from "@orama/stemmers/arabic";
import { stemmer as armenian } from "@orama/stemmers/armenian";
import { stemmer as danish } from "@orama/stemmers/danish";
import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as finnish } from "@orama/stemmers/finnish";
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as greek } from "@orama/stemmers/greek";
import { stemmer as hungarian } from "@orama/stemmers/hungarian";
import { stemmer as hindi } from "@orama/stemmers/indian";
import { stemmer as indonesian } from "@orama/stemmers/indonesian";
import { stemmer as irish } from "@orama/stemmers/irish";
import { stemmer as italian } from "@orama/stemmers/italian";
import { stemmer as lithuanian } from "@orama/stemmers/lithuanian";
import { stemmer as nepali } from "@orama/stemmers/nepali";
import { stemmer as norwegian } from "@orama/stemmers/norwegian";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as romanian } from "@orama/stemmers/romanian";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as serbian } from "@orama/stemmers/serbian";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { stemmer as swedish } from "@orama/stemmers/swedish";
import { stemmer as tamil } from "@orama/stemmers/tamil";
import { stemmer as turkish } from "@orama/stemmers/turkish";
import { stemmer as ukrainian } from "@orama/stemmers/ukrainian";
import { stem as english } from "porter2";
import type { Language } from "./languages.ts";

// Orama's English stemmer is the older Porter, which makes "news" and "new" one word.
// Its Bulgarian one throws on common words; the Russian one serves that language.
const STEMMERS: Record<Language, (word: string) => string> = {
  arabic,
  armenian,
  danish,
  dutch,
  english,
  finnish,
  french,
  german,
  greek,
  hindi,
  hungarian,
  indonesian,
  irish,
  italian,
  lithuanian,
  nepali,
  norwegian,
  portuguese,
  romanian,
  russian,
  serbian,
  spanish,
  swedish,
  tamil,
  turkish,
  ukrainian,
};

/** The languages of each script but Latin; the first serves where a text's language is another. */
const SCRIPTS: [RegExp, Language, ...Language[]][] = [
  [/^[\u0400-\u04ff]+$/, "russian", "ukrainian", "serbian"],
  [/^[\u0370-\u03ff]+$/, "greek"],
  [/^[\u0600-\u06ff]+$/, "arabic"],
  [/^[\u0530-\u058f]+$/, "armenian"],
  [/^[\u0900-\u097f]+$/, "hindi", "nepali"],
  [/^[\u0b80-\u0bff]+$/, "tamil"],
];
const NOT_LATIN = new Set<Language>(
  SCRIPTS.flatMap(([, ...languages]) => languages).filter((name) => name !== "serbian"),
);

/** A lower-case word's stem. Words of another script than the language's get that script's stemmer. */
export function stem(word: string, language: Language): string {
  if (word.length < 3) return word;
  if (/^[a-z\u00df-\u024f]+$/.test(word))
    return STEMMERS[NOT_LATIN.has(language) ? "english" : language](word) || word;
  const languages = (SCRIPTS.find(([letters]) => letters.test(word))?.slice(1) ?? []) as Language[];
  const chosen = languages.includes(language) ? language : languages[0];
  return (chosen && STEMMERS[chosen](word)) || word;
}
