// Why an entry may no longer hold.

export { Checkouts } from "./checkouts.ts";
export { stalenessOf, textToCheck } from "./code-checks.ts";
export { CONFLICT_LINK, checkedLinks, GONE, recorded, Staleness, watchDependents } from "./staleness.ts";
export {
  CAUSE_REASONS,
  type Cause,
  codeCause,
  explain,
  explainAbsence,
  explainChanges,
  explainUnchecked,
  type Marks,
  type Stale,
  verbFor,
} from "./wording.ts";
