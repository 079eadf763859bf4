// Every parsed entry, in memory: finding one by id or title, and which entry supersedes which.

export { adrPredecessorsOf, adrSuccessorOf } from "./adr-chains.ts";
export { byKey, byTitle, Catalog, cachedByRevision, lastSegment, linkName } from "./catalog.ts";
export {
  claimedSuccessors,
  deprecationOf,
  isCurrent,
  latestOf,
  leadingTo,
  lineageOf,
  predecessorsOf,
  successorOf,
  wasValidAt,
} from "./chains.ts";
export { hasLastingId, Identity, writtenIdOf } from "./identity.ts";
export { lossWarnings, MARK_ADVICE, refuseUnseenLoss, withPastedData } from "./pasted-marks.ts";
export { candidatesOf, entriesNamed, matchEntries, refuseSuperseded, resolveEntry } from "./resolve-entry.ts";
export { uniqueShortId, unusualShortId, withWholeIds } from "./short-ids.ts";
