import { shortHash } from "../../base/hash.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { isCurrent } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";

/**
 * The current entries that agents found of no use, each with their reasons. A later write to one settles it, as does
 * a confirmation, or keeping the `mark` of its last flag.
 */
export async function unhelpfulEntries({ catalog, history, usage }: Knowledge) {
  const votes = new Map<Entry, { count: number; reasons: string[]; mark: string }>();
  const kept = history.kept.marks();
  for (const { kind, ids, at, query: reason } of await usage.since(0)) {
    const entry = ["unhelpful", "write", "review"].includes(kind) && catalog.get(ids[0]);
    if (!entry || !isCurrent(catalog, entry)) continue;
    const mark = kind === "unhelpful" && `flag ${shortHash(`${entry.id} ${at}`)}`;
    if (!mark || kept.has(mark)) votes.delete(entry);
    else if (at >= dateOf(entry)) {
      const { count = 0, reasons = [] } = votes.get(entry) ?? {};
      votes.set(entry, { count: count + 1, reasons: [...new Set([reason ?? [], reasons].flat())], mark });
    }
  }
  return new Map([...votes].sort(([, a], [, b]) => b.count - a.count));
}
