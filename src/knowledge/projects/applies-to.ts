import { attempt } from "../../base/errors.ts";
import { GlobMatcher, isListed, SlowGlob } from "../../base/globs.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";

const MATCHING_MS = 1000;

/**
 * Tests whether an entry's `appliesTo` covers the file, whose path is from the top of the checkout. A glob that is
 * too slow never matches. Use one test for all entries, since it holds their time limit.
 */
export function appliesToTest(path: string): (entry: Pick<Entry, "key" | "appliesTo">) => boolean {
  // Two time limits, so that a checkout's globs cannot use up that of the user's own.
  const [own, checkouts] = [new GlobMatcher(MATCHING_MS), new GlobMatcher(MATCHING_MS)];
  return ({ key, appliesTo }) => {
    if (!appliesTo) return false;
    const matcher = rootOf(key).isInCheckout ? checkouts : own;
    const names = (glob: string) => matcher.compile(matcher.formsOf(glob))(path);
    return isListed(appliesTo, (glob) => !matcher.isSpent && attempt(() => names(glob), SlowGlob) === true);
  };
}
