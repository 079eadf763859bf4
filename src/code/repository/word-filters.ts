import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import { systemCode } from "../../base/errors.ts";

const FORMAT = "inkwell word filters 3";
// These let about one file in 25,000 pass for a word that it lacks.
const BITS_PER_WORD = 24;
const PROBES = 8;
const MOST_SAVED = 200_000;

/** A Bloom filter of the words in one version of a file. It says, without reading the file, that a word is absent. */
export type WordFilter = Uint8Array;

export function filterOf(bytes: Uint8Array): WordFilter {
  const hashes = wordHashes(bytes, KEYWORDS);
  const filter = new Uint8Array(Math.ceil((hashes.size * BITS_PER_WORD) / 8));
  for (const hash of hashes) {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(hash, probe, filter);
      filter[bit >>> 3] = (filter[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }
  return filter;
}

/** A test for whether a file may hold every word of `text`. */
export function wordTest(text: string): (filter: WordFilter) => boolean {
  return testFor([...wordHashes(Buffer.from(text))]);
}

/** A test for whether a file may have `name` after a keyword such as `function`. */
export function declarationTest(name: string): (filter: WordFilter) => boolean {
  return testFor([...wordHashes(Buffer.from(name))].slice(-1).map((hash) => ~hash));
}

function testFor(hashes: number[]): (filter: WordFilter) => boolean {
  return (filter) => {
    if (filter.length === 0) return false;
    for (const hash of hashes) {
      for (let probe = 0; probe < PROBES; probe++) {
        const bit = bitOf(hash, probe, filter);
        if (!((filter[bit >>> 3] as number) & (1 << (bit & 7)))) return false;
      }
    }
    return true;
  };
}

function bitOf(hash: number, probe: number, filter: WordFilter): number {
  const mixed = Math.imul(hash + Math.imul(probe, 0x9e3779b9), 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 1) % (filter.length * 8);
}

const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte < 128 && /\w/.test(String.fromCharCode(byte)) ? byte | 32 : 0,
);

const KEYWORDS = wordHashes(
  Buffer.from("class const def enum fn fun func function interface let struct trait type val var"),
);

/** FNV-1a of each run of ASCII letters, digits and underscores, in lower case. A word after a keyword comes inverted too. */
function wordHashes(bytes: Uint8Array, keywords?: Set<number>): Set<number> {
  const hashes = new Set<number>();
  let hash = 0;
  let followsKeyword = false;
  for (let i = 0; i <= bytes.length; i++) {
    const byte = WORD_BYTES[bytes[i] ?? 0];
    if (byte) hash = Math.imul((hash || 0x811c9dc5) ^ byte, 0x01000193);
    else if (hash) {
      hashes.add(hash);
      if (followsKeyword) hashes.add(~hash);
      followsKeyword = bytes[i] === 32 && keywords?.has(hash) === true;
      hash = 0;
    }
  }
  return hashes;
}

/** The filters by git's id of the content, so that all commits and worktrees of a repository share them. */
export function loadFilters(path: string): Map<string, WordFilter> {
  const [list, bits] = readCacheFile(path, FORMAT) ?? [];
  const filters = new Map<string, WordFilter>();
  let at = 0;
  for (const [id, length] of JSON.parse(list?.toString() ?? "[]") as [string, number][]) {
    filters.set(id, new Uint8Array(bits?.buffer as ArrayBuffer, (bits?.byteOffset ?? 0) + at, length));
    at += length;
  }
  return filters;
}

export function saveFilters(path: string, filters: [id: string, filter: WordFilter][]): void {
  const newest = filters.slice(-MOST_SAVED);
  const list = JSON.stringify(newest.map(([id, { length }]) => [id, length]));
  try {
    writeCacheFile(path, FORMAT, [list, Buffer.concat(newest.map(([, filter]) => filter))]);
  } catch (error) {
    // Without the cache the next process only builds them again.
    if (!systemCode(error)) throw error;
  }
}
