// Finds what is wrong with a store, and repairs what needs no one's judgement.

export { examine } from "./examine.ts";
export { type Kind, REMEDIES } from "./kinds.ts";
export { hiddenReport, otherFilesOf } from "./other-files.ts";
export { plannedRepairs, repair } from "./repair.ts";
export { pageOf, summarise } from "./report.ts";
export {
  findingsByKind,
  flaggedEntries,
  LISTED,
  learnedEntries,
  staleEntries,
  toReview,
  unsettledPairs,
  waitingCounts,
} from "./review-queue.ts";
export { schemaFindings } from "./schema-checks.ts";
