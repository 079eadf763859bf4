const [BREAK, LETTER, JOINT] = [0, 1, 2];
const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z\d]/i.test(character) ? LETTER : "_-./\\@:+#".includes(character) ? JOINT : BREAK;
});

// Only the common separators are known here; `piecesOf` deals with the rest.
function classOf(code: number): number {
  if (code < 128) return ASCII[code] as number;
  return code === 0xa0 ||
    (code >= 0x2000 && code < 0x2070) ||
    (code >= 0x3000 && code < 0x3003) ||
    code === 0xff0c
    ? BREAK
    : LETTER;
}

const LONGEST_REMEMBERED = 48;
const MOST_REMEMBERED = 100_000;

/**
 * Cuts text into runs, such as `pool` or `src/db.ts`, and remembers what `describe` made of each.
 * A run is looked up by a hash taken during the scan, so a known one costs no string.
 */
export class RunReader<T extends { text: string }> {
  readonly #describe: (run: string) => T;
  readonly #known = new Map<number, T>();

  constructor(describe: (run: string) => T) {
    this.#describe = describe;
  }

  read(text: string): T[] {
    const runs: T[] = [];
    for (let at = 0; at < text.length; at++) {
      if (classOf(text.charCodeAt(at)) !== LETTER) continue;
      const start = at;
      let end = at;
      let hash = 0;
      for (let running = 0; at < text.length; at++) {
        const code = text.charCodeAt(at);
        const kind = classOf(code);
        if (kind === BREAK) break;
        running = Math.imul(running ^ code, 0x01000193);
        // A joint ends no run, but for those of C++ and C#.
        if (kind === LETTER || ((code === 0x2b || code === 0x23) && at - start < 3)) {
          end = at + 1;
          hash = running >> 1;
        }
      }
      const known = this.#known.get(hash);
      const isKnown =
        known !== undefined && known.text.length === end - start && text.startsWith(known.text, start);
      runs.push(isKnown ? known : this.#learn(text.slice(start, end), hash));
    }
    return runs;
  }

  forget(): void {
    this.#known.clear();
  }

  #learn(run: string, hash: number): T {
    const described = this.#describe(run);
    if (this.#known.size >= MOST_REMEMBERED) this.forget();
    if (run.length <= LONGEST_REMEMBERED) this.#known.set(hash, described);
    return described;
  }
}
