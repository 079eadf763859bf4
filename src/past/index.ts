// A repository's commit messages and conversations, to search and to learn from. They are no entries.

export { eraseCache } from "./cache.ts";
export { MOST_COMMITS } from "./commits.ts";
export type { Excerpt } from "./excerpts.ts";
export { Past, type PastAnswer, type PastOptions } from "./past.ts";
export { Repository } from "./repository.ts";
