// A repository's commit messages and conversations, to search and to learn from. They are no entries.

export { eraseCache } from "./cache.ts";
export { MOST_COMMITS } from "./commits.ts";
export { Past } from "./past.ts";
export { Repository } from "./repository.ts";
