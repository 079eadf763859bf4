// Which project an entry belongs to, and which one a caller works in.

export { appliesToTest } from "./applies-to.ts";
export { advising, type Caller, checkedProjectOf, writerOf } from "./caller.ts";
export { mentionTest } from "./file-mentions.ts";
export { allHubs, hubsBy, hubTypes } from "./hub-index.ts";
export {
  ancestryOf,
  blankHubBody,
  currentHub,
  hubForResource,
  hubForWrite,
  hubOfCaller,
  hubsOf,
  membersOf,
  PLACEHOLDER,
  type PlannedHub,
  planHub,
  projectScope,
  resolveProject,
  sameHubs,
} from "./projects.ts";
export {
  insideCheckout,
  isRelativePath,
  pathsAbove,
  plainPath,
  resourceExists,
  resourceFingerprint,
} from "./resources.ts";
