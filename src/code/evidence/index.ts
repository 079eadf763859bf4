// Checks the quotes that an entry gives as its evidence.

export { closestLines } from "./closest-lines.ts";
export { type EvidenceOutcome, evidenceVerdictOf, judgeEvidence } from "./judge.ts";
export { anchorTextOf, mentionOf, quoteClaimOf, surroundingsHash } from "./quote-claims.ts";
export { screenEvidence } from "./screen.ts";
