/** The languages that have a stemmer, with their ISO 639-1 codes. */
export const LANGUAGE_CODES = {
  arabic: "ar",
  armenian: "hy",
  danish: "da",
  dutch: "nl",
  english: "en",
  finnish: "fi",
  french: "fr",
  german: "de",
  greek: "el",
  hindi: "hi",
  hungarian: "hu",
  indonesian: "id",
  irish: "ga",
  italian: "it",
  lithuanian: "lt",
  nepali: "ne",
  norwegian: "no",
  portuguese: "pt",
  romanian: "ro",
  russian: "ru",
  serbian: "sr",
  spanish: "es",
  swedish: "sv",
  tamil: "ta",
  turkish: "tr",
  ukrainian: "uk",
} as const;

export type Language = keyof typeof LANGUAGE_CODES;

/** What `--language` can fix: `none` turns stemming off. */
export type Stemming = Language | "none";

export const LANGUAGES = Object.keys(LANGUAGE_CODES) as Language[];

/** From a name (`German`), a code (`de`) or a locale (`de-AT`). `porter` is SQLite's name for English. */
export function parseStemming(text: string): Stemming | undefined {
  const [name] = text.trim().toLowerCase().split(/[-_]/);
  if (name === "none") return name;
  if (name === "porter") return "english";
  return LANGUAGES.find((language) => name === language || name === LANGUAGE_CODES[language]);
}
