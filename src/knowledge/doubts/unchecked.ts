import { parseTime } from "../../base/time.ts";
import { hasAnchors } from "../../entry/anchors.ts";
import { isCurrent } from "../catalog/index.ts";
import { hubsOf } from "../projects/index.ts";
import { dependenciesOf, recorded } from "./fingerprints.ts";
import type { Kind } from "./kind.ts";
import { STALE_FROM } from "./wording.ts";

/** There is nothing to compare it with: a link has no fingerprint, or its code is in another repository. */
export const unchecked: Kind = {
  of(entry, { catalog, code }) {
    // A link that was added by hand has no fingerprint, so only the dates can show that its target changed.
    const refs = dependenciesOf(catalog, entry).flatMap(({ id, weight, target }) => {
      const counts = target && weight >= STALE_FROM && !recorded(entry, id) && isCurrent(catalog, target);
      return counts && (parseTime(target.updated) ?? 0) > entry.modified ? target.title : [];
    });
    if (refs.length > 0) return [{ kind: "unchecked", reason: "unrecorded_link", refs }];
    const isElsewhere =
      !code?.covers(entry) &&
      (hasAnchors(entry.anchors) || entry.evidence) &&
      hubsOf(catalog, entry).length > 0;
    return isElsewhere ? [{ kind: "unchecked", reason: "no_checkout" }] : [];
  },
};
