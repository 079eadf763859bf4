// A long prompt or a pasted plan is about several things, and one query for all of it matches none of them well.
import { sentencesOf } from "../sentences.ts";
import { tellingLines } from "./error-queries.ts";

/** Of the whole text, this much of each end makes the first subject. */
const END_CHARACTERS = 1000;
const PART_CHARACTERS = { least: 100, most: 600 };
const MOST_PARTS = 16;
const FEW_LINES = 3;

/** The text as a whole, its parts if it has several, and the lines that tell of an error if it may be a log. */
export function subjectsOf(text: string): string[] {
  const whole =
    text.length > 2 * END_CHARACTERS
      ? `${text.slice(0, END_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}`
      : text;
  const errors = text.split("\n").length > FEW_LINES ? tellingLines(text) : [];
  const subjects = [whole, ...partsOf(text), ...errors].map((subject) => subject.trim().toWellFormed());
  return [...new Set(subjects)].filter((subject) => /\p{L}/u.test(subject));
}

/** Runs of whole sentences. Of too many, an even sample from the first to the last. */
function partsOf(text: string): string[] {
  const { least, most } = PART_CHARACTERS;
  const length = Math.min(most, Math.max(least, (1.3 * text.length) / MOST_PARTS));
  const parts: string[] = [];
  for (const { start, end } of sentencesOf(text)) {
    const [sentence, last] = [text.slice(start, end), parts.at(-1)];
    if (last && last.length + sentence.length <= length) parts[parts.length - 1] += sentence;
    else parts.push(sentence.slice(0, most));
  }
  const step = Math.max(1, (parts.length - 1) / (MOST_PARTS - 1));
  return parts.slice(0, MOST_PARTS).map((_, i) => parts[Math.round(i * step)] as string);
}
