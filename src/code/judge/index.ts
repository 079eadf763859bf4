// Decides whether the code that an entry names is intact, changed or gone.

export { type Claim, matches } from "./baseline.ts";
export { claimsIn, claimsOf, isOfRepository, judgeAll, recordedClaims } from "./claims.ts";
export { uncheckedOf, verdictOf } from "./findings.ts";
export type { Outcome } from "./judge.ts";
export { anchorAt, type Claims } from "./unrecorded.ts";
