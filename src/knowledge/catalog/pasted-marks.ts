// `recall` shows a mark in place of pasted data. These functions keep a write from losing what the mark stands for.

import { toolError } from "../../base/errors.ts";
import { refuseLargeEntry } from "../../base/limits.ts";
import type { Entry } from "../../entry/entry.ts";
import { DATA_MARK, markPastedData } from "../../entry/pasted-data.ts";
import type { Catalog } from "./catalog.ts";

export const MARK_ADVICE =
  "Each {pasted-data:…} stands for an image or drawing. Keep it in any text that you write back, and the data is kept; pass it as section to read it.";

/** The text with the data in place of each mark. Any entry may hold it, so that entries can be split and merged. */
export function withPastedData(catalog: Catalog, text: string): string {
  const wanted = new Set(text.match(DATA_MARK));
  const found = new Map<string, string>();
  for (const { body, searchBody } of wanted.size ? catalog.all() : []) {
    for (const [mark, run] of searchBody ? markPastedData(body).data : [])
      if (wanted.has(mark)) found.set(mark, run);
    if (found.size === wanted.size) break;
  }
  let size = text.length;
  return text.replace(DATA_MARK, (mark) => {
    const run = found.get(mark) ?? (catalog.all().some(({ body }) => body.includes(mark)) ? mark : undefined);
    if (run === undefined)
      throw toolError(
        "invalid",
        `No entry holds ${mark} any more`,
        "recall the entry again and copy its marks exactly, or leave the mark out",
      );
    size += run.length - mark.length;
    refuseLargeEntry(size);
    return run;
  });
}

/** The marks of the entry's data that `body` lacks. */
export function marksLost(old: Entry, body: string): string[] {
  const data = old.searchBody ? [...markPastedData(old.body).data] : [];
  return data.filter(([, run]) => !body.includes(run)).map(([mark]) => mark);
}

/** Refuses to drop pasted data, unless `expectedVersion` shows that the writer has read the entry. */
export function refuseUnseenLoss(old: Entry, body: string, expectedVersion: string | undefined): void {
  const [mark] = expectedVersion ? [] : marksLost(old, body);
  if (!mark) return;
  throw toolError(
    "invalid",
    "The new content would drop pasted data, such as an image",
    `keep ${mark} where recall shows it, or pass the version as expected_version to drop it`,
  );
}

export function lossWarnings(old: Entry, body: string): string[] {
  if (marksLost(old, body).length === 0) return [];
  return [`Pasted data, such as an image, was removed; history can restore version ${old.version}.`];
}
