import { words } from "../base/text.ts";

export interface Text {
  title: string;
  body: string;
}

const COMPARED_CHARACTERS = 20_000;

/** The words of a body without its `**Label:**` marks, which every entry of a type shares. */
export function contentWords(body: string): string[] {
  const text = body.slice(0, COMPARED_CHARACTERS).replace(/^\*\*[^*\n]{1,40}:\*\*/gm, "");
  // Scripts without spaces are compared by character.
  return words(text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& "));
}

export function wordPairs(list: string[]): string[] {
  return list.length < 2 ? list : list.slice(1).map((word, i) => `${list[i]} ${word}`);
}

function dice(a: string[], b: string[]): number {
  const [first, second] = [new Set(a), new Set(b)];
  return (2 * first.intersection(second).size) / (first.size + second.size) || 0;
}

/**
 * How alike two entries are, from 0 to 1, if they are duplicates; else nothing. `meaning` is the
 * model's view (1 for paraphrases). It alone never decides: to a model, "list untracked files"
 * and "delete untracked files" are close.
 */
export function duplicateScore(a: Text, b: Text, meaning = 0): number | undefined {
  const [wordsA, wordsB] = [contentWords(a.body), contentWords(b.body)];
  const [titleA, titleB] = [contentWords(a.title), contentWords(b.title)];
  const sharedWords = dice(wordsA, wordsB);
  const sharedOrder = dice(wordPairs(wordsA), wordPairs(wordsB));
  const sharedTitle = dice(titleA, titleB);
  const score = Math.min(1, Math.max((sharedWords + sharedOrder) / 2, meaning * 0.85));

  // A few words, such as "Yes." or "See above", can be true of any number of things.
  const saysLittle = Math.min(wordsA.length, wordsB.length) < 4;
  if (sharedOrder === 1 && !saysLittle) return 1;
  // "Sprint 12" and "Sprint 13" name two things, however alike their text.
  const numbers = (title: string[]) => title.filter((word) => /\d/.test(word));
  const [numbersA, numbersB] = [numbers(titleA), numbers(titleB)];
  if (numbersA.length && numbersB.length && dice(numbersA, numbersB) < 1) return undefined;

  const saysTheSame = !saysLittle && (sharedOrder >= 0.85 || (meaning >= 1.07 && sharedWords >= 0.55));
  const similarContent = sharedWords >= 0.8 || (meaning >= 1 && sharedWords >= 0.5);
  return saysTheSame || (sharedTitle >= 0.5 && similarContent) ? score : undefined;
}
