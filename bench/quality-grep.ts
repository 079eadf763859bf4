import { words } from "../src/base/text.ts";
import { countTokens } from "../src/base/tokens.ts";
import type { Passage, Question } from "./quality-sets.ts";

const LISTED = 100;
const READ = 3;

/**
 * A model of an agent that has only grep and a file reader, and is lucky: `grep -il` for the question's
 * rarest word that any file holds, narrowed by the next rarest while more than three files match;
 * then it reads them in order, up to three, and stops at the answer.
 */
export function grepAndRead(
  corpus: Passage[],
): (question: Question) => { found: boolean; tokens: number; calls: number } {
  const files = corpus.map(({ _id, title, text, conversation }) => ({
    _id,
    conversation,
    text: `${title ?? ""}\n${text}`.toLowerCase(),
  }));
  const known = new Map<string, typeof files>();
  const holdersOf = (word: string) => {
    const holders = known.get(word) ?? files.filter(({ text }) => text.includes(word));
    known.set(word, holders);
    return holders;
  };
  return ({ text, conversation, grades }) => {
    const needles = words(text).flatMap((word) =>
      /\p{sc=Han}/u.test(word) ? (word.match(/../gu) ?? []) : word.length > 2 ? word : [],
    );
    const lists = needles
      .map((word) => holdersOf(word).filter((file) => !conversation || file.conversation === conversation))
      .filter(({ length }) => length > 0)
      .sort((a, b) => a.length - b.length);
    let matches = lists[0] ?? [];
    for (const list of lists) {
      const both = matches.length > READ ? matches.filter((file) => list.includes(file)) : [];
      if (both.length > 0) matches = both;
    }
    let tokens = countTokens(
      matches
        .slice(0, LISTED)
        .map(({ _id }) => `entries/${_id}.md\n`)
        .join(""),
    );
    let calls = 1;
    for (const file of matches.slice(0, READ)) {
      tokens += countTokens(file.text);
      calls++;
      if (grades.has(file._id)) return { found: true, tokens, calls };
    }
    return { found: false, tokens, calls };
  };
}
