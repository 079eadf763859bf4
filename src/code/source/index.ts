// Reads one source file: its comments, its definitions, and where a name occurs.

export { codeOf, type Excerpt, excerptsOf, hashOf, Role, termsIn, tokensOf } from "./excerpts.ts";
export { kindOf } from "./file-kinds.ts";
export { occurrencesIn } from "./occurrences.ts";
export { isText, LARGEST_SOURCE, Source } from "./source.ts";
export { meaningOf, type Token, tokenise } from "./tokens.ts";
