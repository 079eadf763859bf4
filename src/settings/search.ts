import { LANGUAGES, parseStemming, type Stemming } from "../search/analysis/languages.ts";
import type { Flag } from "./flags.ts";

const language: Flag<Stemming | undefined> = {
  help: "The stemmer's language, by name or code, or none (default: detected for each entry)",
  placeholder: "name",
  fallback: undefined,
  parse: parseStemming,
  expected: `none or one of ${LANGUAGES.join(", ")} (Chinese, Japanese, Korean and Thai need no setting)`,
};

export const SEARCH_FLAGS = { language };
