import { textFlag } from "./flags.ts";

export const SEARCH_FLAGS = {
  backend: textFlag("name", "The search engine (default orama)", "orama" as string),
  language: textFlag("name", "The stemmer's language (default: detected)"),
};
