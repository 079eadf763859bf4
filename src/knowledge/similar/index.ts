// Which entries are alike: duplicates, pairs on one subject, and suggested links.

export { contentWords, duplicateScore, stems, type Text, wordPairs } from "./likeness.ts";
export { areDistinct, Pairs, pairFingerprint } from "./pairs.ts";
