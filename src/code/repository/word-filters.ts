import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import { attempt, isSystemError } from "../../base/errors.ts";

const FORMAT = "inkwell word filters 3";
// These let about one file in 25,000 pass for a word that it lacks.
const BITS_PER_WORD = 24;
const PROBES = 8;
const MOST_SAVED = 200_000;
const FEW_FILES = 32;
const MOST_ANSWERS = 32_000_000;

/** A Bloom filter of the words in one version of a file. It says, without reading the file, that a word is absent. */
export type WordFilter = Uint8Array;

export function filterOf(bytes: Uint8Array): WordFilter {
  const hashes = wordHashes(bytes, KEYWORDS);
  const filter = new Uint8Array(Math.ceil((hashes.size * BITS_PER_WORD) / 8));
  for (const hash of hashes) {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = mix(hash, probe) % (filter.length * 8);
      filter[bit >>> 3] = (filter[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }
  return filter;
}

/** The words of a text, as `FilterTable` takes them. */
export function hashesOf(text: string): string {
  return [...wordHashes(Buffer.from(text))].join();
}

/**
 * Numbers the filters in use, and remembers what each said of a word. Checking many notes asks the same words of the
 * same versions again and again, and a byte in an array is many times quicker to read than a filter.
 */
export class FilterTable {
  readonly #numbers = new Map<WordFilter, number>();
  readonly #filters: WordFilter[] = [];
  /** By a word's hash, a byte for each filter: 0 if it was not asked, 1 for no, 2 for yes. */
  readonly #answers = new Map<number, Uint8Array>();

  numberOf(filter: WordFilter): number {
    if (!this.#numbers.has(filter)) this.#numbers.set(filter, this.#filters.push(filter) - 1);
    return this.#numbers.get(filter) as number;
  }

  /** The places in `numbers` of the files that may hold all of the words, and of those that may declare the last. */
  holders(numbers: number[], words: string): { all: number[]; declaring: number[] } {
    const hashes = words ? words.split(",").map(Number) : [];
    const last = hashes.at(-1);
    if (last === undefined) {
      const all = [...numbers.keys()].filter((place) => this.#filters[numbers[place] as number]?.length);
      return { all, declaring: all };
    }
    let all: number[] | undefined;
    for (const hash of hashes) all = this.#holding(hash, numbers, all);
    return { all: all ?? [], declaring: this.#holding(~last, numbers, all) };
  }

  /** Those of the places, by default all, whose files may hold the word. */
  #holding(hash: number, numbers: number[], places?: number[]): number[] {
    const holding: number[] = [];
    const count = (places ?? numbers).length;
    // A few filters are not worth an array of answers.
    const answers = count > FEW_FILES ? this.#answersFor(hash) : undefined;
    for (let i = 0; i < count; i++) {
      const place = places ? (places[i] as number) : i;
      const number = numbers[place] as number;
      const answer = answers?.[number] || (mayHold(this.#filters[number] as WordFilter, hash) ? 2 : 1);
      if (answers) answers[number] = answer;
      if (answer === 2) holding.push(place);
    }
    return holding;
  }

  #answersFor(hash: number): Uint8Array {
    const [known, { length }] = [this.#answers.get(hash), this.#filters];
    if (known && known.length >= length) return known;
    if (this.#answers.size * length > MOST_ANSWERS) this.#answers.clear();
    // With room for the versions that the next few commits add.
    const answers = new Uint8Array(length + 256);
    answers.set(known ?? []);
    this.#answers.set(hash, answers);
    return answers;
  }
}

function mayHold(filter: WordFilter, hash: number): boolean {
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = mix(hash, probe) % (filter.length * 8 || 1);
    if (!((filter[bit >>> 3] ?? 0) & (1 << (bit & 7)))) return false;
  }
  return true;
}

function mix(hash: number, probe: number): number {
  const mixed = Math.imul(hash + Math.imul(probe, 0x9e3779b9), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 1;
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
  const bits = Buffer.concat(newest.map(([, filter]) => filter));
  // Without the cache, the next process only builds them again.
  attempt(() => writeCacheFile(path, FORMAT, [list, bits]), isSystemError);
}
