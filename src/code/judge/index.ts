// Decides whether the code that an entry names is intact, changed or gone.

export { type Baseline, baselineAtNote, baselineOf, type Claim, matches } from "./baseline.ts";
export { hunksOf } from "./changed-lines.ts";
export { claimsIn, claimsOf, isOfRepository, judgeAll, recordedClaims } from "./claims.ts";
export { culpritOf } from "./culprit.ts";
export { uncheckedOf, verdictOf } from "./findings.ts";
export type { Outcome } from "./judge.ts";
export { newNameOf, newPathOf } from "./moves.ts";
export {
  anchorAt,
  type Claims,
  claimsOn,
  committedPathOf,
  type Day,
  dayAt,
  dayOf,
  lastCommitOf,
} from "./unrecorded.ts";
export { hasArrived } from "./without-history.ts";
