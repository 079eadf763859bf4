const KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const SOUND_ALIKE = [
  "aeiouy",
  "ckq",
  "csz",
  "dt",
  "bp",
  "fvw",
  "gj",
  "аоя",
  "еиыэ",
  "зс",
  "дт",
  "бп",
  "вф",
  "гк",
  "жшщ",
];
// In a shorter word, another letter in one place usually makes another real word.
const REPLACES_FROM = 6;

/** The letters that get typed for this one: its neighbours on the keyboard, and those that sound like it. */
function mistakenFor(letter: string): string {
  const row = KEYBOARD.findIndex((keys) => keys.includes(letter));
  const at = KEYBOARD[row]?.indexOf(letter) ?? 0;
  const near =
    row < 0
      ? []
      : [
          KEYBOARD[row - 1]?.slice(at, at + 2),
          KEYBOARD[row]?.slice(Math.max(0, at - 1), at + 2),
          KEYBOARD[row + 1]?.slice(Math.max(0, at - 1), at + 1),
        ];
  return [...near, ...SOUND_ALIKE.filter((group) => group.includes(letter))].join("");
}

/** The words that one typo of the fingers turns into this one. Not every edit is a typo: grandpa is not grandma. */
export function oneTypoFrom(word: string): Set<string> {
  const alphabet = /[а-я]/.test(word) ? "абвгдежзийклмнопрстуфхцчшщъыьэюя" : "abcdefghijklmnopqrstuvwxyz";
  const typos = new Set<string>();
  for (let at = 0; at <= word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at)];
    typos.add(before + after.charAt(1) + after.charAt(0) + after.slice(2));
    // A short word with another start is another word: bread, read.
    if (at === 0 && word.length <= REPLACES_FROM) continue;
    typos.add(before + after.slice(1));
    for (const letter of alphabet) typos.add(before + letter + after);
    // Another last letter is grammar: starter, started.
    if (word.length >= REPLACES_FROM && after.length > 1)
      for (const letter of mistakenFor(after.charAt(0))) typos.add(before + letter + after.slice(1));
  }
  typos.delete(word);
  return typos;
}

/** Two typos, one of them a swap or a doubled letter. With any two, northwestern would be northeastern. */
export function isTwoTyposFrom(word: string, typed: string, oneTypoAway: Set<string>): boolean {
  for (let at = 1; at < word.length; at++) {
    const [before, letter, next, rest] = [
      word.slice(0, at),
      word.charAt(at),
      word.charAt(at + 1),
      word.slice(at + 2),
    ];
    const redoubled = before + (letter === next ? letter : letter + letter + next) + rest;
    // The swapped letters must still be there in the typed word.
    const showsSwap = typed.slice(at - 1, at + 3).includes(next + letter);
    if ((showsSwap && oneTypoAway.has(before + next + letter + rest)) || oneTypoAway.has(redoubled))
      return true;
  }
  return false;
}
