// Which entries are alike: duplicates, pairs on one subject, and suggested links.

export { areDistinct, pairFingerprint } from "./distinct.ts";
export { duplicateScore, type Text } from "./likeness.ts";
export { hasChapters, isFact, isIndexPage, isTemplate } from "./page-kinds.ts";
export { Pairs } from "./pairs.ts";
