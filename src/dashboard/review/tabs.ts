/** The review lists, by their paths. */
export const LISTS = {
  changes: "Recent changes",
  learned: "Learned",
  stale: "Stale",
  rules: "Broken rules",
  pairs: "Pairs",
  unhelpful: "Of no use",
  conflicts: "Sync conflicts",
  doctor: "Doctor",
  deleted: "Deleted",
};
