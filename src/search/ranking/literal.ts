import { collapse } from "../../base/text.ts";
import { bodyOf, namesTextOf, type SearchDocument } from "../document.ts";

/** Pasted data, such as base64, is searched only for a text this long: a shorter one would match by chance. */
const SHORTEST_IN_DATA = 40;

const lower = (text: string) => text.normalize("NFC").toLowerCase();

/** Whether an entry holds the text, in any letter case and however its lines are wrapped. */
export function literalTest(text: string): (document: SearchDocument) => boolean {
  const needle = collapse(lower(text));
  // A quick test that rules out most entries without copying their text.
  const [longest = ""] = (needle.match(/[!-~]{1,40}/g) ?? []).sort((a, b) => b.length - a.length);
  const part = new RegExp(longest.replace(/\W/g, "\\$&"), "i");
  return (document) => {
    const { propertyText = "" } = document;
    const body = needle.length < SHORTEST_IN_DATA ? bodyOf(document) : document.body;
    if (!part.test(body) && !part.test(namesTextOf(document)) && !part.test(propertyText)) return false;
    const all = lower(`${namesTextOf(document)}\n${body}\n${propertyText}`);
    return needle !== "" && (all.includes(needle) || collapse(all).includes(needle));
  };
}

/** The entries that hold the text. A match in the title ranks first, then an exact-case match, then shorter entries. */
export function literalHits(
  text: string,
  documents: Iterable<SearchDocument>,
  accepts: (key: string) => boolean,
) {
  const holds = literalTest(text);
  const hits: { key: string; score: number }[] = [];
  for (const document of documents) {
    if (!holds(document) || !accepts(document.key)) continue;
    const { key, body } = document;
    const [isNamed, isExact] = [lower(namesTextOf(document)).includes(lower(text)), body.includes(text)];
    hits.push({ key, score: 0.6 + (isNamed ? 0.25 : 0) + (isExact ? 0.1 : 0) + 50 / (1000 + body.length) });
  }
  return hits;
}
