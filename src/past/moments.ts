// What `learn` offers. No program can tell which message teaches something, so only the plainly empty are left out.

import { collapse } from "../base/text.ts";
import { isoSecond } from "../base/time.ts";
import { type CommitItem, type Item, saysSomething, type TurnItem } from "./items.ts";
import { bothEnds, GAP, proseOf } from "./shorten.ts";
import { SPEAKERS } from "./turns.ts";

export interface Moment {
  ref: string;
  date: string;
  text: string;
}

const LONGEST = { said: 500, context: 160, commit: 900 };
const REASON = /\b(?:because|since|so that|to (?:avoid|prevent)|otherwise|instead of)\b/i;

/** Keeps their order. Of one text that was said several times, the first in that order stands for all. */
export function worthReading(items: Iterable<Item>): Item[] {
  const seen = new Set<string>();
  return [...items].filter((item) => {
    const isWorthIt =
      item.kind === "commit" ? givesReason(item) : item.by === "person" && saysSomething(item);
    const text = item.title + item.body;
    return isWorthIt && !seen.has(text) && seen.add(text);
  });
}

/** A merge's body is as a rule only the title of its pull request, or a list of its conflicts. */
function givesReason({ title, body, commit }: CommitItem): boolean {
  const prose = commit.isMerge
    ? body
        .replace(/^(?:#|\t|Conflicts:).*/gm, "")
        .trim()
        .replace(/^.*/, "")
    : body;
  return REASON.test(title) || /(?:\S+\s+){4}/.test(prose);
}

export function momentOf(item: Item): Moment {
  const text =
    item.kind === "commit"
      ? bothEnds(`${item.title}\n${item.body}`.trim(), LONGEST.commit)
      : withContext(item);
  return { ref: item.key, date: isoSecond(item.time), text };
}

/** The person's words, after the end of what they answer. */
function withContext({ conversation, at, body }: TurnItem): string {
  const before = conversation.turns[at - 1];
  const whole = before?.by === "agent" ? collapse(proseOf(before.text)) : "";
  const end =
    whole.length > LONGEST.context
      ? `${GAP} ${whole
          .slice(-LONGEST.context)
          .replace(/^\S*\s/, "")
          .toWellFormed()}`
      : whole;
  return `${end && `${SPEAKERS.agent}: ${end}\n`}${SPEAKERS.person}: ${bothEnds(body, LONGEST.said)}`;
}
