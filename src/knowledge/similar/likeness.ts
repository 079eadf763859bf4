import { words } from "../../base/text.ts";
import { labelsDiffer, namesAlternatives, numbersDiffer, swapsRoles, type TextWords } from "./contrast.ts";

export interface Text {
  title: string;
  body: string;
}

const COMPARED_CHARACTERS = 20_000;

const TOP_HEADING = /^\s*# .*/;
/** With the heading above them, if there is one. */
const LINES_OF_LINKS =
  /^(?:#+ .{0,80}\n+)?(?:[-*+] +(?:\[\[[^\]\n]+\]\]|\[[^\]\n]+\]\([^)\n]+\)) *(?:\n|$))+/gm;

/** The words of a body without its heading, its lists of links, and the `**Label:**` marks that a type's entries share. */
export function contentWords(body: string): string[] {
  const whole = body.slice(0, COMPARED_CHARACTERS).replace(/^\*\*[^*\n]{1,40}:\*\*/gm, "");
  const text = whole.replace(TOP_HEADING, "").replace(LINES_OF_LINKS, "").trim() || whole;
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

const STOP_WORDS = new Set(
  `a an the and or but so as of in on at to for from by with is are was were be been it its this that there
   we you our they them has have do does s t because since than rather instead which`.split(/\s+/),
);

/** Drops stop words and stems the rest, so that `retries` matches `retried`. Numbers and short words stay whole. */
export function stems(list: string[]): string[] {
  return list
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) =>
      /^\p{L}{4,}$/u.test(word) ? word.replace(/(?<=...)(?:ing|ed|e?s|e)$/, "").slice(0, 6) : word,
    );
}

export function textWords(text: Text): TextWords {
  const [title, body] = [contentWords(text.title), contentWords(text.body)];
  return { title, body, all: new Set([...title, ...body]) };
}

/** The title has a word that its own body repeats and the other text lacks: a subject of its own. */
function hasOwnSubject({ title, body }: TextWords, other: Set<string>): boolean {
  const repeated = new Set(stems(body));
  return stems(title).some((stem) => repeated.has(stem) && !other.has(stem));
}

/** The word overlap that a duplicate needs: lower when the embeddings are closer. */
function wordsNeeded(meaning: number, likeTitle: boolean): number {
  if (meaning >= 0.9) return meaning >= 1 ? 0.5 : 0.6;
  return likeTitle ? 0.7 : 0.8;
}

/**
 * How alike two entries are, from 0 to 1, if they are duplicates; else nothing. `meaning` is the embedding
 * similarity (1 for paraphrases). It never decides alone: "list untracked files" and "delete untracked files"
 * have close embeddings.
 */
export function duplicateScore(first: Text, second: Text, meaning = 0): number | undefined {
  const [a, b] = [textWords(first), textWords(second)];
  const [stemsA, stemsB] = [stems([...a.all]), stems([...b.all])];
  const shared = dice(stemsA, stemsB);
  const sharedBody = dice(stems(a.body), stems(b.body));
  const sharedOrder = dice(wordPairs(a.body), wordPairs(b.body));
  const sharedTitle = dice(stems(a.title), stems(b.title));

  if (namesAlternatives(a, b)) return undefined;
  // A few words, such as "Yes." or "See above", can be true of any number of things.
  const saysLittle = Math.min(a.body.length, b.body.length) < 4;
  if (sharedOrder === 1 && !saysLittle) return 1;
  // "Sprint 12" and "Sprint 13" name two things, however alike their text.
  if (labelsDiffer(a.title, b.title)) return undefined;
  // If the embeddings match and the wording differs throughout, a new word is probably a synonym.
  const reworded = meaning >= 1 && sharedOrder < 0.5;
  if (!reworded && hasOwnSubject(a, new Set(stemsB)) && hasOwnSubject(b, new Set(stemsA))) return undefined;
  if (sharedBody >= 0.9 && swapsRoles(a.body, b.body)) return undefined;

  // With a similar title, a different number is an update of the same fact, which should supersede it.
  const likeTitle = sharedTitle >= 0.5;
  if (!likeTitle && (saysLittle || numbersDiffer(a.body, b.body))) return undefined;
  const isDuplicate =
    sharedOrder >= 0.85 ||
    (likeTitle && sharedBody >= 0.8) ||
    (!saysLittle && shared >= wordsNeeded(meaning, likeTitle));
  return isDuplicate
    ? Math.min(1, Math.max((sharedBody + sharedOrder) / 2, shared, meaning * 0.85))
    : undefined;
}
