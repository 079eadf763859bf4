import { RunTable } from "./run-table.ts";

const BREAK = 0;
const LETTER = 1;
/** A digit, or a letter beyond ASCII. */
const OTHER = 2;
const JOINT = 3;
const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return LETTER;
  return /\d/.test(character) ? OTHER : "_-./\\@:+#".includes(character) ? JOINT : BREAK;
});

// Only the common separators are known here; `piecesOf` deals with the rest.
function classOf(code: number): number {
  if (code < 128) return ASCII[code] as number;
  const isBreak =
    code === 0xa0 ||
    (code >= 0x2000 && code < 0x2070) ||
    (code >= 0x3000 && code < 0x3003) ||
    code === 0xff0c;
  return isBreak ? BREAK : OTHER;
}

/** By its first two letters, whether a plain English word could have one of some stems. */
export type Sieve = Uint8Array;

const cellOf = (first: number, second: number) => ((first & 31) << 5) | (second & 31);

export function sieveFor(stems: Iterable<string>): Sieve {
  const sieve = new Uint8Array(27 * 32);
  for (const stem of stems) {
    if (!/^[a-z]/.test(stem)) continue;
    const first = stem.charCodeAt(0);
    // Stemming keeps a word's first two letters, unless it leaves only one, or makes "die" of "dying".
    if (stem.length < 2 || stem.slice(1) === "ie") sieve.fill(1, cellOf(first, 0), cellOf(first, 31));
    else sieve[cellOf(first, stem.charCodeAt(1))] = 1;
  }
  return sieve;
}

const LONGEST_REMEMBERED = 48;

/**
 * Cuts text into runs, such as `pool` or `src/db.ts`, and remembers what `describe` made of each.
 * A run is looked up by a hash taken during the scan, so a known one costs no string.
 */
export class RunReader<T extends { text: string }> {
  readonly #describe: (run: string) => T;
  readonly #skipped: T;
  readonly #known = new RunTable<T>();

  /** `skipped` stands for each word that a sieve holds back. */
  constructor(describe: (run: string) => T, skipped: T) {
    this.#describe = describe;
    this.#skipped = skipped;
  }

  read(text: string, sieve?: Sieve): T[] {
    const runs: T[] = [];
    for (let at = 0; at < text.length; at++) {
      const first = text.charCodeAt(at);
      const kind = classOf(first);
      if (kind === BREAK || kind === JOINT) continue;
      const start = at;
      let hash = Math.imul(first, 0x01000193);
      let code = 0;
      // Most runs are plain words, and end here.
      while (++at < text.length) {
        code = text.charCodeAt(at);
        if (code < 0x61 || code > 0x7a) break;
        hash = Math.imul(hash ^ code, 0x01000193);
      }
      const plainEnd = at;
      let end = at;
      for (let running = hash; at < text.length; at++) {
        code = text.charCodeAt(at);
        const next = classOf(code);
        if (next === BREAK) break;
        running = Math.imul(running ^ code, 0x01000193);
        // A joint ends no run, but for those of C++ and C#.
        if (next !== JOINT || ((code === 0x2b || code === 0x23) && at - start < 3)) {
          end = at + 1;
          hash = running;
        }
      }
      const isPlain = end === plainEnd && kind !== OTHER;
      if (
        sieve !== undefined &&
        isPlain &&
        sieve[cellOf(first, end - start > 1 ? text.charCodeAt(start + 1) : 0)] === 0
      )
        runs.push(this.#skipped);
      else runs.push(this.#lookUp(text, start, end, hash));
    }
    return runs;
  }

  forget(): void {
    this.#known.clear();
  }

  #lookUp(text: string, start: number, end: number, hash: number): T {
    const known = this.#known.find(hash, text, start, end);
    if (known !== undefined) return known;
    const described = this.#describe(text.slice(start, end));

    if (end - start <= LONGEST_REMEMBERED) this.#known.add(hash, described);
    return described;
  }
}
