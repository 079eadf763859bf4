// Words each matter within its share of a budget, so that it shows how the matter ended.

import { isoDay } from "../base/time.ts";
import { countTokens } from "../base/tokens.ts";
import { snippetsFor } from "../search/snippets.ts";
import { isCorrection } from "./extent.ts";
import type { CommitItem, TurnItem } from "./items.ts";
import type { Matter } from "./matters.ts";
import type { RefKind } from "./refs.ts";
import { bothEnds, GAP, proseOf } from "./shorten.ts";
import { SPEAKERS, type Turn } from "./turns.ts";

export interface Excerpt {
  ref: string;
  kind: RefKind;
  date: string;
  excerpt: string;
}

/** What the fields around an excerpt take. */
const FIELD_TOKENS = 35;
const LEAST_TOKENS = 40;
const MOST_TOKENS = { leading: 700, other: 150 };

/** `matters` has the best first. Of those that lead, and so may disagree, the later is shown first. */
export function excerptsOf(matters: Matter[], most: number, tokens: number): Excerpt[] {
  const shown = [
    ...matters.filter(({ leads }) => leads).sort((a, b) => b.item.time - a.item.time),
    ...matters.filter(({ leads }) => !leads),
  ].slice(0, Math.min(most, Math.max(1, Math.floor(tokens / (FIELD_TOKENS + LEAST_TOKENS)))));
  const wishOf = ({ leads }: Matter) => MOST_TOKENS[leads ? "leading" : "other"];
  let wished = shown.reduce((sum, matter) => sum + wishOf(matter), 0);
  let left = tokens - FIELD_TOKENS * shown.length;
  // From the last, so that what a short one leaves goes to those before it.
  const excerpts = shown.toReversed().map((matter) => {
    const { item } = matter;
    const room = Math.max(LEAST_TOKENS, wishOf(matter) * Math.min(1, left / wished));
    const excerpt = withinTokens(room, (length) =>
      item.kind === "commit" ? commitText(item, matter, length) : exchangeText(item, matter, length),
    );
    [left, wished] = [left - sizeOf(excerpt), wished - wishOf(matter)];
    return { ref: item.key, kind: item.kind, date: isoDay(item.time), excerpt };
  });
  return excerpts.reverse();
}

const sizeOf = (text: string) => countTokens(JSON.stringify(text));

/** A token is four characters of plain English, and fewer of other scripts and of what JSON escapes. */
function withinTokens(tokens: number, textWithin: (length: number) => string): string {
  for (let length = 3.9 * tokens; ; length *= 0.85) {
    const text = bothEnds(textWithin(length), length);
    if (sizeOf(text) <= tokens) return text;
  }
}

/** Room goes to the hit, the person's reaction to it, the agent's closing words, and then the person's, from the last. */
function exchangeText(item: TurnItem, matter: Matter, length: number): string {
  const all = item.conversation.turns;
  const [turns, hit] = [matter.extent.map((at) => all[at] as Turn), all[item.at] as Turn];
  const { person = [], agent = [] } = Object.groupBy(turns, ({ by }) => by);
  const shown = new Map<Turn, string>();
  let left = length;
  const show = (turn: Turn | undefined, share: number) => {
    const room = Math.min(Math.max(share * length, 120), left) - SPEAKERS.agent.length - 3;
    if (!turn || shown.has(turn) || room < Math.min(turn.text.length, 60)) return;
    const text =
      turn === hit
        ? partThatMatches(matter, room)
        : bothEnds(proseOf(turn.text.slice(-(turn.closing ?? 0))), room);
    const line = `${SPEAKERS[turn.by]}: ${text}`;
    shown.set(turn, line);
    left -= line.length + GAP.length + 2;
  };
  const next = item.at + (hit.by === "person" && all[item.at + 1]?.by === "agent" ? 2 : 1);
  const reaction = turns.find((turn) => turn === all[next]);
  if (hit.by === "person" || !reaction) show(hit, reaction ? 0.2 : 0.6);
  show(reaction, 0.25);
  show(person.at(-1), 0.2);
  // What the agent said just before a correction is what was rejected.
  const stands = (turn: Turn) => {
    const answer = all[all.indexOf(turn) + 1];
    return !answer || !isCorrection(answer);
  };
  for (const turn of agent.slice(-1).filter(stands)) show(turn, person.length > 2 ? 0.4 : 0.5);
  for (const turn of person.toReversed()) show(turn, 0.25);
  // The person may have moved on, and then the first reply was the answer.
  for (const turn of [all[next - 1] as Turn].filter(stands)) show(turn, 0.4);
  show(hit, 0.3);
  const shownAt = matter.extent.filter((at) => shown.has(all[at] as Turn));
  return shownAt
    .flatMap((at, i) =>
      [shown.get(all[at] as Turn), at + 1 < (shownAt[i + 1] ?? all.length) ? GAP : []].flat(),
    )
    .join("\n");
}

function commitText({ title, revertedBy }: CommitItem, matter: Matter, length: number): string {
  const head = revertedBy ? `REVERTED by ${revertedBy}: ${title}` : title;
  return `${head}\n${partThatMatches(matter, length - head.length - 1)}`.trim();
}

function partThatMatches({ item, ranking }: Matter, length: number): string {
  if (item.body.length <= length) return item.body;
  const [{ text } = { text: "" }] = snippetsFor(
    [item],
    ranking,
    Math.max(0, length - 2 * GAP.length - 2) / 4,
  );
  return [item.body.startsWith(text) ? [] : GAP, text, item.body.endsWith(text) ? [] : GAP].flat().join(" ");
}
