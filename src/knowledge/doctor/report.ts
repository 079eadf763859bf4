import { sparse } from "../../base/sparse.ts";
import { clip, collapse } from "../../base/text.ts";
import { isoDay } from "../../base/time.ts";
import { dateOf, type Entry, named } from "../../entry/entry.ts";
import { type Finding, type Kind, REMEDIES, withPath } from "./kinds.ts";

const LISTED_IDS = 50;
const LISTED_DETAILS = 5;
const PAGE = { findings: 50, pairs: 10 };
const SHOWN_CHARACTERS = 400;

/** Groups findings by kind, including kinds with none. */
export function summarise(findings: Finding[]) {
  const byKind = Map.groupBy(findings, ({ kind }) => kind);
  const checks = (Object.keys(REMEDIES) as Kind[]).map((kind) => {
    const found = byKind.get(kind) ?? [];
    const ids = idsOf(found);
    // More details are listed for unreadable files, whose repair needs the line number.
    const details = found.slice(0, kind === "unreadable_file" ? LISTED_IDS : LISTED_DETAILS).map(withPath);
    const summary = { count: ids.length, ids: ids.slice(0, LISTED_IDS), truncated: ids.length > LISTED_IDS };
    return [kind, { ...summary, ...(ids.length > 0 && { details, remedy: REMEDIES[kind] }) }] as const;
  });
  return Object.fromEntries(checks);
}

/** One page of one kind, with every detail. A pair comes with the start of both texts, so that few need a `recall`. */
export function pageOf(findings: Finding[], kind: Kind, offset: number) {
  const all = findings.filter((finding) => finding.kind === kind);
  const end = offset + (all[0]?.pair ? PAGE.pairs : PAGE.findings);
  const page = all.slice(offset, end);
  const side = (entry: Entry) => ({
    ...named(entry),
    date: isoDay(dateOf(entry)),
    size: Buffer.byteLength(entry.body),
    start: clip(collapse(entry.body), SHOWN_CHARACTERS),
  });
  const pairs = new Map(
    page.flatMap(({ pair }) =>
      pair
        ? [
            [
              pair
                .map(({ id }) => id)
                .sort()
                .join(),
              pair.map(side),
            ] as const,
          ]
        : [],
    ),
  );
  const details = sparse({
    details: page.map(withPath),
    pairs: [...pairs.values()],
    remedy: all.length > 0 && REMEDIES[kind],
    next_offset: end < all.length && end,
  });
  return { [kind]: { count: idsOf(all).length, ids: idsOf(page), truncated: end < all.length, ...details } };
}

const idsOf = (findings: Finding[]) => [...new Set(findings.map(({ id }) => id))];
