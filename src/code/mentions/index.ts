// Picks the words of an entry that may name code.

export {
  earnsRecord,
  isScriptCommand,
  LONGEST_TEXT,
  lineOf,
  type Mention,
  MOST_MENTIONS,
  mayNameCode,
  mentionsIn,
  mustBeCode,
  pathOf,
  snippetsIn,
  wholeWordsIn,
} from "./mentions.ts";
export { namesPackage } from "./plain-language.ts";
export { hasScriptsOf } from "./scripts.ts";
export { sharedTerms, termsOf } from "./terms.ts";
