import { editDistance } from "../../base/text.ts";
import { foldAccents } from "../analysis/pieces.ts";
import { PrefixFilter } from "../analysis/prefix-filter.ts";
import { scanWords } from "../analysis/words.ts";
import { bodyOf, namesTextOf } from "../document.ts";
import type { OpenIndex } from "../request.ts";
import { isTwoTyposFrom, oneTypoFrom } from "./misspellings.ts";
import type { Plan } from "./plan.ts";

const SHORTEST = 5;
// In a long query, a short unknown word is more likely correct (three) than a typo (of tree).
const SHORT_WORD = { below: 7, leastShare: 0.25 };
const TWO_TYPOS_FROM = 9;
const MOST_WORDS = 3;

/** The query with each word that no entry holds respelt as an entry spells it; nothing if there is none to mend. */
export async function respell(
  query: string,
  plan: Plan,
  accepts: (key: string) => boolean,
  index: OpenIndex,
): Promise<string | undefined> {
  const unknown = plan.queryTerms.filter(
    ({ kind, frequency, word }) =>
      kind === "word" && frequency === 0 && word.length >= SHORTEST && /^\p{L}{1,24}$/u.test(word),
  );
  // So many unknown words are another subject, not typos.
  if (unknown.length > MOST_WORDS) return undefined;
  const total = plan.queryTerms.reduce((sum, { weight }) => sum + weight, 0);
  let respelt = query;
  for (const { word, weight } of unknown) {
    if (word.length < SHORT_WORD.below && weight / total < SHORT_WORD.leastShare) continue;
    const meant = await meantBy(foldAccents(word), plan, accepts, index);
    if (meant) respelt = respelt.replace(new RegExp(`(?<!\\p{L})${word}(?!\\p{L})`, "giu"), meant);
  }
  return respelt === query ? undefined : respelt;
}

async function meantBy(
  typed: string,
  plan: Plan,
  accepts: (key: string) => boolean,
  { planner, backend, documents }: OpenIndex,
): Promise<string | undefined> {
  const formsOf = (text: string) => planner.formsOf({ text, kind: "word" }, plan.languages);
  const typos = oneTypoFrom(typed);
  const mayBeTwo = typed.length >= TWO_TYPOS_FROM;
  // The index holds stems, so a guess is stemmed, and an entry that holds the stem gives the spelling.
  const guesses = new Set([...typos].flatMap(formsOf));
  if (mayBeTwo) {
    for (const term of await backend.termsStartingWith(typed.slice(0, 3), 500))
      if (term.length >= SHORTEST && editDistance(typed.slice(0, term.length), term, 2) <= 2)
        guesses.add(term);
  }
  const { frequencies } = await backend.statistics([...guesses]);
  const held = [...guesses]
    .map((term, i) => ({ term, weight: frequencies[i] ?? 0 }))
    .filter(({ weight }) => weight > 0);
  let twoTyposAway: string | undefined;
  for (const { term } of held.sort((a, b) => b.weight - a.weight).slice(0, 6)) {
    const query = { terms: [{ term, weight: 1 }], limit: 3, accepts, required: [] };
    for (const document of (await backend.candidates(query)).flatMap(({ key }) => documents.get(key) ?? [])) {
      // Outside English, stemming can change more of a word than the filter allows for.
      const filter = planner.languageOf(document, plan) === "english" ? new PrefixFilter([term]) : undefined;
      for (const word of wordsIn(`${namesTextOf(document)}\n${bodyOf(document)}`, typed.length - 2, filter)) {
        const plain = foldAccents(word);
        if (typos.has(plain)) return word;
        if (mayBeTwo && !twoTyposAway && isTwoTyposFrom(plain, typed, typos)) twoTyposAway = word;
      }
    }
  }
  return twoTyposAway;
}

/** In lower case, with names taken apart. */
function wordsIn(text: string, shortest: number, filter?: PrefixFilter): Set<string> {
  const found = new Set<string>();
  scanWords(text, (word) => word.length >= shortest && found.add(word.toLowerCase()), filter);
  return new Set([...found].flatMap((word) => word.split(/[^\p{L}\p{M}]+/u)));
}
