// Why an entry may no longer hold.

export { Checkouts } from "./checkouts.ts";
export { watchDependents } from "./dependents.ts";
export { type CheckedView, Doubts } from "./doubts.ts";
export { checkedLinks, GONE, recorded } from "./fingerprints.ts";
export { CONFLICT_LINK } from "./links.ts";
export { textToCheck } from "./notes.ts";
export {
  CAUSE_REASONS,
  type Cause,
  codeCause,
  explain,
  explainBreak,
  explainChanges,
  explainUnchecked,
  type Marks,
  markAsides,
  markLabels,
  markLines,
  type Stale,
} from "./wording.ts";
