// Entries as a hook shows them.
import { sparse } from "../../base/sparse.ts";
import { isoDay } from "../../base/time.ts";
import { countTokens } from "../../base/tokens.ts";
import { dateOf, type Entry, named } from "../../entry/entry.ts";
import { bodyOf } from "../../search/document.ts";
import type { Ranking } from "../../search/request.ts";
import { snippetsFor } from "../../search/snippets.ts";
import { unusualShortId } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, hubsOf } from "../projects/index.ts";
import { originOf } from "./origin.ts";

/** A longer entry gives only its passage that bears. */
const WHOLE_TOKENS = 700;

/** Prefers the passage that has most of these texts. */
export function passageWith(sought: string[]): Ranking {
  const relevance = () => (text: string) => sought.filter((name) => text.includes(name)).length;
  return { hits: [], match: "weak", relevance };
}

export function textToShow(entry: Entry, ranking: Ranking) {
  const body = bodyOf(entry);
  if (countTokens(body) <= WHOLE_TOKENS) return { text: body, complete: true };
  return { text: snippetsFor([entry], ranking, WHOLE_TOKENS)[0]?.text ?? "", complete: false };
}

export async function asNotes(knowledge: Knowledge, entries: Entry[], caller: Caller, ranking: Ranking) {
  if (entries.length === 0) return [];
  const { catalog } = knowledge;
  const marks = await (await knowledge.doubts.about(entries, caller)).marksOf(entries);
  return entries.map((entry) => ({
    ...named(entry),
    ...textToShow(entry, ranking),
    ...sparse({
      ...originOf(knowledge, entry),
      short_id: unusualShortId(catalog, entry),
      project: hubsOf(catalog, entry)[0]?.title,
      date: isoDay(dateOf(entry)),
      ...marks.get(entry),
    }),
  }));
}
