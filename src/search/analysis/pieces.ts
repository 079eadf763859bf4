import { wholeCharacter } from "../../base/text.ts";

/** A searchable part of a word, in lower case. */
export interface Piece {
  text: string;
  /** `joined` stands for a whole of several parts, and `gram` for characters of a script without spaces. */
  kind: "word" | "joined" | "gram";
}

const LONGEST = 64;
const IDEOGRAPHS = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}ー";
const CLUSTERED = "\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const UNSPACED = new RegExp(`([${IDEOGRAPHS}]+|[${CLUSTERED}]+)`, "u");
const IS_IDEOGRAPH = new RegExp(`^[${IDEOGRAPHS}]`, "u");
const NOT_IN_A_NAME = /[^\p{L}\p{N}\p{M}_./\\@:+#-]+/u;
/** From the loosest joiner of a name to the tightest: path, dotted name, snake or kebab case, camel case. */
const JOINERS = [
  /[/\\@:+#]+/,
  /\.+/,
  /[_-]+/,
  /(?<=[\p{Ll}\d])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u,
];
const LIGATURES: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  ё: "е",
};

const isAscii = (text: string) => !/[\u0080-\uffff]/.test(text);

export const isPlainWord = (word: string) => word.length <= LONGEST && /^[A-Za-z][a-z]*$/.test(word);

/** Lower-case text without its accents. Marks that make another letter, as in й or が, stay. */
export function foldAccents(text: string): string {
  if (isAscii(text)) return text;
  return text
    .replace(/[ßæœøłđıςё]/g, (letter) => LIGATURES[letter] ?? letter)
    .normalize("NFD")
    .replace(/(?<=[a-z\u0370-\u03ff])[\u0300-\u036f]+|[\u0591-\u05c7\u064b-\u0652]|\u0301/g, "")
    .normalize("NFC");
}

/** Splits a word or name: `src/poolSize.ts` gives its parts and each whole that they form. */
export function piecesOf(word: string): Piece[] {
  if (isPlainWord(word)) return [{ text: word.toLowerCase(), kind: "word" }];
  const pieces: Piece[] = [];
  if (isAscii(word)) addName(word, pieces);
  else {
    for (const [i, part] of word.normalize("NFKC").split(UNSPACED).entries()) {
      if (i % 2) addGrams(part, pieces);
      else for (const name of part.split(NOT_IN_A_NAME)) addName(name, pieces);
    }
  }
  return pieces;
}

function addName(name: string, pieces: Piece[]): void {
  const spelt = name.replace(/\b([cg])\+\+/gi, "$1pp").replace(/\b([cf])#(?!\w)/gi, "$1sharp");
  // v2.4.1 is also 2.4.1, and belongs to 2.4.
  const [, prefix, minor, patch] = /^(v?)(\d+\.\d+)(\.\d+)?/i.exec(spelt) ?? [];
  if (minor && prefix) add(`v${Number.parseInt(minor, 10)}`, "joined", pieces);
  if (minor && patch) add(joined(minor), "joined", pieces);
  addParts(prefix ? spelt.slice(1) : spelt, 0, pieces);
}

function addParts(name: string, level: number, pieces: Piece[]): void {
  const joiner = JOINERS[level];
  if (joiner) {
    const parts = name.split(joiner).filter((part) => /[^_./\\@:+#-]/.test(part));
    if (parts.length > 1) add(joined(name), "joined", pieces);
    for (const part of parts) addParts(part, level + 1, pieces);
    return;
  }
  const [, letters, digits] = /^(\p{L}{2,})(\d{1,5})$/u.exec(name) ?? [];
  if (letters && digits) {
    add(name, "joined", pieces);
    add(letters, "word", pieces);
    add(digits, "word", pieces);
  } else add(name, "word", pieces);
}

/** Without its joiners, so that `pool_size`, `pool-size` and `poolSize` are one; 1.10 and 11.0 stay two. */
function joined(name: string): string {
  return name.replace(/[_./\\@:+#-]+/g, (joiner, at: number) =>
    /\d/.test(name.charAt(at - 1)) && /\d/.test(name.charAt(at + joiner.length)) ? "_" : "",
  );
}

function add(text: string, kind: Piece["kind"], pieces: Piece[]): void {
  // A mark on its own, such as an emoji's variation selector, is no word.
  if (!isAscii(text) && !/[\p{L}\p{N}]/u.test(text)) return;
  const lower = text.toLowerCase();
  // Folding may double a letter, and the term must still fit.
  pieces.push({ text: lower.slice(0, wholeCharacter(lower, isAscii(lower) ? LONGEST : LONGEST / 2)), kind });
}

/** Character bigrams, which match words without a dictionary. An ideograph is also a term by itself. */
function addGrams(word: string, pieces: Piece[]): void {
  const units = word.match(/\P{M}\p{M}{0,4}/gu) ?? [];
  const alone = units.length === 1 || IS_IDEOGRAPH.test(word);
  for (const [i, unit] of units.entries()) {
    if (alone) pieces.push({ text: unit, kind: "gram" });
    if (i + 1 < units.length) pieces.push({ text: unit + units[i + 1], kind: "gram" });
  }
}

/** Puts spaces around each character of the scripts that have none. */
export function spaceOut(text: string): string {
  return isAscii(text)
    ? text
    : text
        .split(UNSPACED)
        .map((part, i) => (i % 2 ? part.replace(/\P{M}\p{M}*/gu, " $& ") : part))
        .join("");
}
