// Everything that answers a question without changing an entry.

export { analyticsOf } from "./analytics.ts";
export { brief } from "./brief.ts";
export { canShare, cardOf, completeTitle, inspect } from "./browse.ts";
export { check } from "./check.ts";
export { comparison } from "./comparison.ts";
export { originalOf, syncConflicts } from "./conflicts.ts";
export { deletedEntries, deletedEntry, hasOverwritten, overwritten } from "./deleted.ts";
export { mayBeAbout } from "./file-index.ts";
export { filterFor, filterWithMarks, timeArgument } from "./filters.ts";
export { find, ID_SURCHARGE } from "./find.ts";
export { graphView, wholeGraph } from "./graph.ts";
export { listingOf } from "./listing.ts";
export { modelAdviceOf } from "./model-advice.ts";
export { filtersToRecord } from "./open-questions.ts";
export { originOf, sourceOf } from "./origin.ts";
export { overviewOf, tally } from "./overview.ts";
export { QUEUES, queueOf, rowsForReview } from "./queue.ts";
export { DETAIL_TOKENS, PAGE_TOKENS, recall, recallShortened } from "./recall.ts";
export { marksOfChanges, recentChanges, unreviewed } from "./recent-changes.ts";
export { newestFirst } from "./relations.ts";
export { relevantEntries } from "./relevant.ts";
export { PINNED_TOKENS, rulesFor, rulesIn, tokensInBrief } from "./rules.ts";
export { modelErrorOf, statsOf } from "./stats.ts";
export { markedEntries, TRUST, type Trust, trustSummary } from "./trust.ts";
export { unhelpfulEntries } from "./unhelpful.ts";
export { UNREAD_REASONS } from "./unread.ts";
export {
  findVersion,
  hasReusedId,
  interleaved,
  isPrivateDraft,
  lastKeyOf,
  resolveEverStored,
  type Version,
  versionsOf,
} from "./versions.ts";
export { withWhatChanged } from "./what-changed.ts";
export { resolveWritten } from "./written-links.ts";
