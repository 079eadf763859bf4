// Which entries are alike: duplicates, pairs on one subject, and suggested links.

export { duplicatesOf, linksToSuggest, partsBeside } from "./drafts.ts";
export type { Scored } from "./likeness.ts";
export { hasChapters, isFact, isIndexPage, isTemplate } from "./page-kinds.ts";
export { Pairs } from "./pairs.ts";
export type { Text } from "./profile.ts";
export { areDistinct, pairFingerprint, textFingerprint } from "./settled.ts";
