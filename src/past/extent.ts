// Which turns of a conversation are on a hit's matter. An exchange is a message of the person's with the agent's reply.

import type { Turn } from "./turns.ts";

/** An exchange is still on a matter with this share of the query's words that the first has, or of its own words. */
const STILL_ON_MATTER = { query: 0.5, own: 0.25 };
const FEW_WORDS = 4;
const MOST_EXCHANGES = { followed: 10, searched: 30 };
/** After so many exchanges on something else, or such a pause, only a correction can open a matter again. */
const CLOSED_AFTER = { exchanges: 2, ms: 3_600_000 };
const READ_CHARACTERS = { person: 600, agent: 1200 };
const CORRECTION =
  /^\W*(?:no|nope|not|never|don'?t|do not|stop|wait|but|wrong|nein|non|нет)(?!\p{L})|\b(?:actually|instead|scrap|revert|undo|on second thought|changed? (?:of plan|my mind))\b/iu;
/** Long words, and names such as `WebP`. */
const TELLING_WORD = /\p{L}{8,}|\b\w+[A-Z_\d]\w*/gu;

export const isCorrection = ({ text }: Turn) => CORRECTION.test(text.slice(0, 200));

/** The places of those turns, in order. `relevance` gives the share of the query in a text. */
export function extentOf(turns: Turn[], hit: number, relevance: (text: string) => number): number[] {
  const exchangeAt = (start: number) => (turns[start + 1]?.by === "agent" ? [start, start + 1] : [start]);
  const textOf = (start: number) =>
    exchangeAt(start)
      .map((at) => turns[at] as Turn)
      .map(({ by, text }) =>
        by === "agent" ? text.slice(-READ_CHARACTERS.agent) : text.slice(0, READ_CHARACTERS.person),
      )
      .join("\n");
  const isAfterPause = (at: number) =>
    (turns[at] as Turn).time - (turns[at - 1] as Turn).time > CLOSED_AFTER.ms;
  const first = turns[hit]?.by === "agent" ? Math.max(0, hit - 1) : hit;
  const least = STILL_ON_MATTER.query * relevance(textOf(first));
  const hasQuery = (start: number) => relevance(textOf(start)) >= least;

  // A hit late in a matter needs the exchange that led to it.
  const before = turns[first - 1]?.by === "agent" ? first - 2 : first - 1;
  const extent = [
    before >= 0 && !isAfterPause(first) && hasQuery(before) ? exchangeAt(before) : [],
    exchangeAt(first),
  ].flat();
  let said = textOf(first).toLowerCase();
  let start = (extent.at(-1) as number) + 1;
  for (let seen = 0, strayed = 0; turns[start] && seen < MOST_EXCHANGES.searched; seen++) {
    const turn = turns[start] as Turn;
    if (seen > 0 && (seen === MOST_EXCHANGES.followed || isAfterPause(start))) strayed = Infinity;
    const isOpen = strayed < CLOSED_AFTER.exchanges;
    const corrects =
      isCorrection(turn) && (strayed === 0 || namesWhatWasSaid(turn, textOf(first).toLowerCase()));
    // The next exchange always belongs to it, since an answer seldom repeats the words of the question.
    if (seen === 0 || corrects || (isOpen && (repeats(turn, said) || hasQuery(start)))) {
      extent.push(...exchangeAt(start));
      said += textOf(start).toLowerCase();
      strayed = isOpen ? 0 : strayed;
    } else strayed++;
    start += exchangeAt(start).length;
  }
  return extent;
}

/** By the words' starts, which stand in for stems. Short words are in any text. */
function repeats({ text }: Turn, said: string): boolean {
  const own =
    text
      .slice(0, READ_CHARACTERS.person)
      .toLowerCase()
      .match(/(?<!\p{L})\p{L}{5}/gu) ?? [];
  return (
    own.length >= FEW_WORDS &&
    own.filter((word) => said.includes(word)).length >= STILL_ON_MATTER.own * own.length
  );
}

function namesWhatWasSaid({ text }: Turn, said: string): boolean {
  const own = text.slice(0, 200).replace(CORRECTION, "").match(TELLING_WORD) ?? [];
  const named = own.filter((word) => said.includes(word.toLowerCase()));
  return named.length > 0 && 2 * named.length >= own.length;
}
