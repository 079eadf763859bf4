// Makes a ranking of turns and commits into matters: each from the message that raised it to the one that closed it.

import { words } from "../base/text.ts";
import type { Ranking } from "../search/request.ts";
import { extentOf } from "./extent.ts";
import type { Item } from "./items.ts";

export interface Matter {
  item: Item;
  /** The ranking that found it. */
  ranking: Ranking;
  /** It is the best hit, or probably on that one's subject. */
  leads: boolean;
  /** The places of its turns; none for a commit. */
  extent: number[];
}

/** An agent says ten times as much as the person and settles less, and a bare subject line gives no reason. */
const MINOR_WEIGHT = 0.8;
/** As shares of the best score. */
const SHARE = { least: 0.5, leading: 0.7 };
/** A later conversation takes a matter up again if it is this much closer to it than any other. */
const STANDS_OUT = 1.5;
const SEQUEL_QUERY = { turns: 6, characters: 300, words: 50 };

const isMinor = (item: Item) => (item.kind === "commit" ? !item.body : item.by === "agent");
const placeOf = (item: Item) => (item.kind === "commit" ? item.commit : item.conversation);

function hitsOf(ranking: Ranking, items: ReadonlyMap<string, Item>) {
  return ranking.hits.flatMap(({ key, score }) => {
    const item = items.get(key);
    return item ? { item, score } : [];
  });
}

/** The best first, and each matter once. The latest word on the subject comes second, so that repeats cannot crowd it out. */
export function mattersIn(ranking: Ranking, items: ReadonlyMap<string, Item>, most: number): Matter[] {
  const [best, ...others] = hitsOf(ranking, items)
    .map(({ item, score }) => ({ item, score: isMinor(item) ? score * MINOR_WEIGHT : score }))
    .sort((a, b) => b.score - a.score);
  if (!best) return [];
  const close = others.filter(({ score }) => score >= SHARE.least * best.score);
  const latest = close
    .filter(({ item }) => !isMinor(item) && item.time > best.item.time)
    .sort((a, b) => b.item.time - a.item.time);
  const matters: Matter[] = [];
  for (const { item, score } of new Set([best, ...latest.slice(0, 1), ...close])) {
    if (matters.length === most) break;
    if (matters.some((other) => holds(other, item))) continue;
    const matter = matterOf(item, ranking, score >= SHARE.leading * best.score);
    const same = matters.find((other) => holds(matter, other.item));
    if (same) same.extent = [...new Set([...same.extent, ...matter.extent])].sort((a, b) => a - b);
    else matters.push(matter);
  }
  return matters;
}

/** Whether the item is one of the matter's turns, or the same commit again, as after a cherry-pick. */
export function holds({ item: own, extent }: Matter, item: Item): boolean {
  if (item.kind === "commit") return item.title === own.title && item.body === own.body;
  return placeOf(item) === placeOf(own) && extent.includes(item.at);
}

/** A question names a symptom, and a later change of mind seldom repeats that. So it is looked for by the matter's own words. */
export function sequelQuery({ item, extent }: Matter) {
  const texts =
    item.kind === "commit"
      ? [item.title, item.body]
      : extent.map((at) => item.conversation.turns[at]?.text ?? "");
  const all = texts
    .slice(0, SEQUEL_QUERY.turns)
    .flatMap((text) => words(text.slice(0, SEQUEL_QUERY.characters)));
  // Short words are in any text, and would only slow the search.
  const query = [...new Set(all.filter((word) => word.length > 3 || /\P{ASCII}/u.test(word)))]
    .slice(0, SEQUEL_QUERY.words)
    .join(" ");
  return { query, isLater: (other: Item) => other.time > item.time && placeOf(other) !== placeOf(item) };
}

/** Of the hits for `sequelQuery`, the one that takes the matter up again, if any does. */
export function sequelIn(ranking: Ranking, items: ReadonlyMap<string, Item>): Matter | undefined {
  const [best, ...others] = ranking.match === "none" ? [] : hitsOf(ranking, items);
  const rival = best && others.find(({ item }) => placeOf(item) !== placeOf(best.item));
  return best && best.score >= STANDS_OUT * (rival?.score ?? 0)
    ? matterOf(best.item, ranking, true)
    : undefined;
}

export function matterOf(item: Item, ranking: Ranking, leads: boolean): Matter {
  const extent =
    item.kind === "commit" ? [] : extentOf(item.conversation.turns, item.at, ranking.relevance(item));
  return { item, ranking, leads, extent };
}
