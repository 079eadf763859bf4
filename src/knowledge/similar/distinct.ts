import { shortHash } from "../../base/hash.ts";
import { type Entry, fingerprint } from "../../entry/entry.ts";

/** What `distinct` stores. It holds until either text changes. */
export function pairFingerprint(a: Entry, b: Entry): string {
  return shortHash(
    [a, b]
      .map(({ title, body }) => fingerprint(`${title}\n${body}`))
      .sort()
      .join(),
  );
}

export function areDistinct(a: Entry, b: Entry): boolean {
  const marks = [a.distinct?.[b.id], b.distinct?.[a.id]].filter(Boolean);
  return marks.length > 0 && marks.includes(pairFingerprint(a, b));
}
