import { dateOf, type Entry } from "../../entry/entry.ts";
import { isCurrent } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";

/** The current entries that agents found of no use, each with their reasons. A later write to one, or a confirmation, settles it. */
export async function unhelpfulEntries({ catalog, usage }: Knowledge) {
  const votes = new Map<Entry, { count: number; reasons: string[] }>();
  for (const { kind, ids, at, query: reason } of await usage.since(0)) {
    const entry = (kind === "unhelpful" || kind === "write") && catalog.get(ids[0]);
    if (!entry || !isCurrent(catalog, entry)) continue;
    if (kind === "write") votes.delete(entry);
    else if (at >= dateOf(entry)) {
      const { count = 0, reasons = [] } = votes.get(entry) ?? {};
      votes.set(entry, { count: count + 1, reasons: [...new Set([reason ?? [], reasons].flat())] });
    }
  }
  return new Map([...votes].sort(([, a], [, b]) => b.count - a.count));
}
