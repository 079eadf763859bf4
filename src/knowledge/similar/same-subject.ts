import { mentionsIn } from "../../code/mentions/index.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Likeness } from "../../search/likeness.ts";
import { namesOtherPlace } from "./contrast.ts";
import { stems, textWords } from "./likeness.ts";

const WEIGHTS = { code: 0.1, titles: 0.15, meaning: 0.5 };
/** What counts without a model. */
const NEUTRAL_MEANING = 0.52;
const SAME_FROM = 0.525;
/** With fewer words in common, nothing else can make up for it. */
const LEAST_WORDS = 0.08;
const COMPARED_CHARACTERS = 1000;

const namedCode = new WeakMap<Entry, Set<string>>();

/**
 * A score if two entries speak of the same narrow subject; else nothing. Whether one contradicts the other or adds
 * to it is for an agent to say: no small model can tell.
 */
export function sameSubjectScore(
  a: Entry,
  b: Entry,
  { words, meaning = NEUTRAL_MEANING }: Likeness,
): number | undefined {
  const atBest = words + WEIGHTS.meaning * meaning + WEIGHTS.titles + WEIGHTS.code;
  if (words < LEAST_WORDS || atBest < SAME_FROM) return undefined;
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const titles = (share(first.title, second.stems) + share(second.title, first.stems)) / 2;
  const withoutCode = words + WEIGHTS.titles * titles + WEIGHTS.meaning * meaning;
  // Finding the names in a text costs the most, so it is left out where they cannot decide.
  if (withoutCode + WEIGHTS.code < SAME_FROM) return undefined;
  const codeA = codeNamedBy(a);
  const codeB = codeA.size > 0 ? codeNamedBy(b) : codeA;
  const score = withoutCode + WEIGHTS.code * Math.sqrt(share(codeA, codeB) * share(codeB, codeA));
  return score >= SAME_FROM && !namesOtherPlace(first.words, second.words) ? score : undefined;
}

function share(part: Set<string>, whole: Set<string>): number {
  return part.intersection(whole).size / part.size || 0;
}

function wordsOf({ title, body }: Entry) {
  const words = textWords({ title, body: body.slice(0, COMPARED_CHARACTERS) });
  return { words, title: new Set(stems(words.title)), stems: new Set(stems([...words.all])) };
}

function codeNamedBy(entry: Entry): Set<string> {
  const known = namedCode.get(entry);
  if (known) return known;
  const mentions = mentionsIn(`${entry.title}\n${entry.body.slice(0, COMPARED_CHARACTERS)}`);
  const names = new Set(
    mentions.filter(({ kind }) => kind === "name" || kind === "word").map(({ ref }) => ref),
  );
  namedCode.set(entry, names);
  return names;
}
