import { withoutWrappers } from "../base/prompt-wrappers.ts";
import { words } from "../base/text.ts";
import { errorQueries, withoutOperators } from "./error-queries.ts";

/** Of a long prompt, such as a pasted log, this much of each end is read: the error is usually last. */
const END_CHARACTERS = 1000;
const FEW_LINES = 3;

const wordSet = (text: string) => new Set(text.split(/\s+/));
const SMALL_TALK =
  wordSet(`a afternoon again ahead all alright am and are awesome be bye can carry cheers continue cool
  correct d day did do doing done evening excellent fine for go going good goodbye got great haha hello help hey hi hmm
  how i is it job just keep know later let lgtm like ll lol looks lot m makes me more morning much my never next nice
  night no nope not now of oh ok okay on perfect please proceed re really right s see sense so sorry sounds stop sure t
  thank thanks that the then there think this thx to today too try up very wait was we well what with work worked works
  wow yeah yep yes you your`);
const ROUTINE =
  wordSet(`about above add an as back below better bit block both change changes class clean cleaner clearer
  code comment comments commit could delete diff docstring does explain extract file files first fix format from function
  here import imports in indentation instead into last line lines little make method move name one option other out push
  put readable refactor reformat remove rename revert same second shorter show simpler simplify something sort summarise
  summarize them these thing those tidy typo typos undo unused use variable variables would`);
const ROUTINE_START =
  /^(?:(?:please|now|ok|can you|could you),? )*(?:rename|reformat|format|indent|inline|extract|move|undo|revert|sort the|fix (?:the |this |that |a )?(?:typo|spelling|indent)|add (?:a |some )?(?:comment|docstring)|(?:remove|delete) (?:the |this |that )?(?:unused|comment|line))/i;

/** What the user wrote, without a leading slash command. */
export function typedIn(prompt: string): string {
  return withoutWrappers(prompt)
    .replace(/^\/[\w:-]+(?=\s|$)/, "")
    .trim();
}

/** Small talk, or a request in words that would fit any code. */
export function hasNoSubject(text: string): boolean {
  return words(text).every((word) => SMALL_TALK.has(word) || ROUTINE.has(word) || /^\d{1,3}$/.test(word));
}

/** A mechanical edit, which a note seldom bears on. */
export function isRoutine(text: string): boolean {
  return text.length < 200 && ROUTINE_START.test(text);
}

/** One query for a short text. In a log the other lines would drown the error, or the question above it. */
export function queriesFor(text: string): string[] {
  const lines = text.split("\n");
  const ends =
    text.length > 2 * END_CHARACTERS
      ? `${text.slice(0, END_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}`
      : text;
  const parts =
    lines.length > FEW_LINES || text.length > END_CHARACTERS
      ? [...errorQueries(text), lines[0]?.slice(0, END_CHARACTERS) ?? ""]
      : [];
  return [...new Set([ends, ...parts].map(withoutOperators))].filter((query) => !hasNoSubject(query));
}
