// Reads one source file: its comments, its definitions, and where a name occurs.

export { codeOf, type Excerpt, excerptsOf, hashOf, meaningAt, Role, termsIn } from "./excerpts.ts";
export { kindOf } from "./file-kinds.ts";
export { occurrencesIn } from "./occurrences.ts";
export { isOldHash, placesWithOldHash } from "./old-hashes.ts";
export { SHAPE_DIGITS, SHAPE_VERSION } from "./quote-shape.ts";
export { hasText, placesOfQuote } from "./quotes.ts";
export { isText, LARGEST_SOURCE, Source } from "./source.ts";
export { surroundingsOf } from "./surroundings.ts";
export type { Token } from "./token.ts";
export { meaningOf, tokenise } from "./tokens.ts";
