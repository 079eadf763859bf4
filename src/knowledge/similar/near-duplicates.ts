import { crc32 } from "node:zlib";
import { inSlices } from "../../base/async.ts";
import { fold } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { bodyOf } from "../../search/document.ts";
import type { Catalog } from "../catalog/index.ts";
import { sameHubs } from "../projects/index.ts";
import { areDistinct } from "./distinct.ts";
import { contentWords, duplicateScore, type Text, wordPairs } from "./likeness.ts";
import { mayBeCopy } from "./worth-listing.ts";

const BANDS = 6;
const COMPARED_PER_BUCKET = 3;

/**
 * Each entry that has a near duplicate, with one of them. Comparing all pairs would take hours in
 * a large store, so only entries that share a title or a MinHash band are compared.
 */
export async function nearDuplicates(catalog: Catalog, entries: Entry[]): Promise<Map<Entry, Entry>> {
  const twins = new Map<Entry, Entry>();
  const buckets = new Map<number, Entry[]>();
  await inSlices(entries, (entry) => {
    const compared = new Set<Entry>();
    for (const band of bandsOf(textOf(entry))) {
      const bucket = buckets.get(band) ?? [];
      for (const other of bucket) {
        if (twins.has(entry) || compared.has(other) || !sameHubs(catalog, entry.part_of, other.part_of))
          continue;
        compared.add(other);
        if (
          duplicateScore(textOf(entry), textOf(other)) &&
          mayBeCopy(entry, other) &&
          !areDistinct(entry, other)
        )
          twins.set(entry, other).set(other, twins.get(other) ?? entry);
      }
      buckets.set(band, [entry, ...bucket].slice(0, COMPARED_PER_BUCKET));
    }
  });
  return twins;
}

const textOf = (entry: Entry): Text => ({ title: entry.title, body: bodyOf(entry) });

function bandsOf({ title, body }: Text): Set<number> {
  const hashes = wordPairs(contentWords(body)).map((pair) => crc32(pair));
  const least = (seed: number) => {
    const odd = Math.imul(seed + 1, 0x9e3779b1) | 1;
    return hashes.reduce((min, hash) => Math.min(min, Math.imul(hash, odd)), Infinity);
  };
  const bands = Array.from(
    { length: hashes.length ? BANDS : 0 },
    (_, i) => least(3 * i) ^ least(3 * i + 1) ^ least(3 * i + 2),
  );
  return new Set([crc32(`title ${fold(title)}`), ...bands]);
}
