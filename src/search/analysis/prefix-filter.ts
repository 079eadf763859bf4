/** How many characters of a word are compared, at five bits each. */
export const PREFIX_LENGTH = 6;
/** A word of up to this length may have a stem of one or two letters: "ups", "using". */
const SHORT_WORD = 6;

/** Five bits for an ASCII letter in either case. All digits share a value, and 0 stands for no character. */
export const letterCode = (character: number) => (character < 0x41 ? 27 : character & 31);

/**
 * Tells from its first characters whether an English word could have one of some stems. Most words cannot, and then
 * need no look-up and no stemming. It never rejects a word that does.
 */
export class PrefixFilter {
  /** By the codes of two characters, whether a word may start with them. */
  readonly #starts = new Uint8Array(1 << 10);
  /** Three numbers for each stem: its prefix, how many low bits of a word's prefix to ignore, and the longest word. */
  readonly #rules: number[] = [];

  constructor(stems: Iterable<string>) {
    for (const stem of stems) {
      const characters = stem.replaceAll("_", "");
      const { length } = characters;
      // Stemming can change a stem's last letter, and makes "die" of "dying" and "sky" of "skies".
      const kept = /^.ie$/.test(stem)
        ? 1
        : Math.min(PREFIX_LENGTH, Math.max(length - 1, Math.min(2, length)));
      let prefix = 0;
      for (let i = 0; i < kept; i++) prefix = (prefix << 5) | letterCode(characters.charCodeAt(i));
      this.#rules.push(prefix, 5 * (PREFIX_LENGTH - kept), length < 3 ? SHORT_WORD : 1 << 29);
      if (kept < 2) this.#starts.fill(1, prefix << 5, (prefix + 1) << 5);
      else this.#starts[prefix >> (5 * (kept - 2))] = 1;
    }
  }

  /** The quick test, on the `letterCode`s of the first two characters. */
  mayStart(prefix: number): boolean {
    return this.#starts[prefix] === 1;
  }

  /** `prefix` is the `letterCode`s of the first characters of a word of `length`. */
  passes(prefix: number, length: number): boolean {
    const rules = this.#rules;
    for (let i = 0; i < rules.length; i += 3)
      if (prefix >> (rules[i + 1] as number) === rules[i] && length <= (rules[i + 2] as number)) return true;
    return false;
  }
}
