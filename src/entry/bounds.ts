// A file can give a field any length, and replies repeat it. They show a part, and a write keeps the rest.

import { LIMITS } from "../base/limits.ts";
import { clip } from "../base/text.ts";
import { type Fields, normaliseTags } from "./fields.ts";

const TYPE_CHARACTERS = 100;
const LIST_CHARACTERS = LIMITS.cues * LIMITS.cueCharacters;

/** As `clip`, but counting whole characters, like the limits on a write. */
function cut(text: string, characters: number): string {
  const isWithin =
    text.length <= characters || (text.length <= 2 * characters && [...text].length <= characters);
  return isWithin ? text : clip(text, characters);
}

export const shownTitle = (title: string) => cut(title, LIMITS.titleCharacters);
const shownType = (type: string) => cut(type, TYPE_CHARACTERS);
const shownItem = (item: string) => cut(item, LIMITS.cueCharacters);

/** Cuts the fields that stand for an entry in every reply. */
export function withShownNames<T extends { title: string; type: string }>(
  data: T,
): T & { wholeTitle?: string } {
  const [title, type] = [shownTitle(data.title), shownType(data.type)];
  return Object.assign(data, title !== data.title && { wholeTitle: data.title }, { title, type });
}

/** The start of a list of tags or cues. It never leaves out just one item, which `withUnseenItems` relies on. */
export function shownItems(items: string[]): string[] {
  const shown: string[] = [];
  let room = LIST_CHARACTERS;
  for (const item of items) {
    if ((room <= 0 || shown.length >= LIMITS.tags) && shown.length < items.length - 1) break;
    shown.push(shownItem(item));
    room -= [...shownItem(item)].length;
  }
  return shown;
}

/** Restores what replies cut: if a writer sends back a shortened value, the file keeps the whole one. */
export function withWhatWasCut(change: Fields, has: Fields & { title: string }): Fields {
  const wholeTitle = (name: string) => (name === shownTitle(has.title) ? has.title : name);
  const { title, type, aliases, tags, cues } = change;
  return {
    ...change,
    ...(title && { title: wholeTitle(title) }),
    ...(type && type === shownType(has.type ?? "") && { type: has.type }),
    ...(aliases && { aliases: aliases.map(wholeTitle) }),
    ...(tags && has.tags && { tags: normaliseTags(withUnseenItems(tags, has.tags)) }),
    ...(cues && has.cues && { cues: withUnseenItems(cues, has.cues) }),
  };
}

/** Keeps the items that replies left out, unless `given` is empty or names one of them. */
function withUnseenItems(given: string[], all: string[]): string[] {
  const shown = shownItems(all);
  const wholeItems = new Map(shown.map((item, i) => [item, all[i] ?? item]));
  const unseen = new Set(all.slice(shown.length));
  const keeps = given.length > 0 && !given.some((item) => unseen.has(item));
  return [...given.map((item) => wholeItems.get(item) ?? item), ...(keeps ? unseen : [])];
}
