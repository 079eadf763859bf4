// Signs that two similar texts state different facts. Embedding models miss them: to a model, the same sentence
// about staging and about production is a paraphrase.

import type { Profile, Text } from "./profile.ts";

/** Alternatives that developers' notes often differ in. Spellings of one thing are joined by `/`. */
const PLACES = groups([
  "staging production/prod development/dev qa sandbox preview local",
  "linux macos/mac/osx windows ios android",
  "frontend backend",
  "client server",
  "primary replica",
]);
const OPPOSITES = groups([
  "public private internal",
  "read write",
  "input output",
  "import export",
  "upload download",
  "inbound/incoming outbound/outgoing",
  "min/minimum max/maximum",
  "daily weekly monthly yearly",
  "enable disable",
  "start stop",
  "add remove",
  "install uninstall",
  "upgrade downgrade",
  "encrypt decrypt",
  "encode decode",
  "lock unlock",
  "login logout",
]);

function groups(lines: string[]): string[][][] {
  return lines.map((group) => group.split(" ").map((spellings) => spellings.split("/")));
}

const ALTERNATIVES = [...PLACES, ...OPPOSITES];
const ANY_ALTERNATIVE = new Set(ALTERNATIVES.flat(2));

export function namesAlternative({ titleWords }: Profile): boolean {
  return titleWords.some((word) => ANY_ALTERNATIVE.has(word));
}

/** One is about staging, say, and the other about production. Unlike opposites, those never correct each other. */
export function namesOtherPlace(a: Profile, b: Profile): boolean {
  return differInAlternative(a, b, PLACES);
}

/** Each title names a different alternative of one group, which the other text never mentions. */
export function differInAlternative(a: Profile, b: Profile, among = ALTERNATIVES): boolean {
  if (!namesAlternative(a) || !namesAlternative(b)) return false;
  const onlyIn = (own: Profile, other: Profile) => (spellings: string[]) =>
    spellings.some((word) => own.titleWords.includes(word)) &&
    !spellings.some((word) => other.titleWords.includes(word) || other.bodyWords.includes(word));
  return among.some((group) => group.some(onlyIn(a, b)) && group.some(onlyIn(b, a)));
}

/** A constant, or an identifier that opens the title. Further on, one may be a value: "Keys are snake_case". */
const SYMBOL = /\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b|(?<=^`?)[a-z][a-z\d]+(?:_[a-z]|[A-Z])\w+/g;

/** Each title is about a symbol that the other text never mentions, as `MAX_IDLE` and `MAX_OPEN`. */
export function nameOtherSymbols(a: Text, b: Text): boolean {
  const hasOwn = ({ title }: Text, other: Text) =>
    title
      .match(SYMBOL)
      ?.some((symbol) => !new RegExp(`\\b${symbol}\\b`).test(`${other.title} ${other.body}`));
  return Boolean(hasOwn(a, b) && hasOwn(b, a));
}

/** Each list has a number that the other lacks. */
export function numbersDiffer(a: string[], b: string[]): boolean {
  const numbers = (list: string[]) => new Set(list.filter((word) => /\d/.test(word)));
  const [first, second] = [numbers(a), numbers(b)];
  return !first.isSubsetOf(second) && !second.isSubsetOf(first);
}

const CARDINALS = "one two three four five six seven eight nine ten".split(" ");
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");

/** Turns a leading ordinal or trailing cardinal into digits. Elsewhere it is a value: "Retry five times". */
function inDigits(title: string[]): string[] {
  return title.map((word, i) => {
    const counting = i === title.length - 1 ? CARDINALS : i === 0 ? ORDINALS : [];
    return String(counting.indexOf(word) + 1 || word);
  });
}

/** Titles in a series: `Sprint 12` and `Sprint 13`, `Step one` and `Step two`, `Plan A` and `Plan B`. */
export function labelsDiffer(a: string[], b: string[]): boolean {
  const [lastA = "", lastB = ""] = [a.at(-1), b.at(-1)];
  return (
    numbersDiffer(inDigits(a), inDigits(b)) || (lastA !== lastB && /^[a-z] [a-z]$/.test(`${lastA} ${lastB}`))
  );
}

/** Two words have changed places, as in "from Oslo to Rome" and "from Rome to Oslo". Around "and" that is harmless. */
export function swapsRoles(a: string[], b: string[]): boolean {
  const following = (list: string[]) => {
    const next = new Map<string, Set<string>>();
    for (const [i, word] of list.entries()) {
      const before = list[i - 1] ?? "";
      next.set(before, (next.get(before) ?? new Set<string>()).add(word));
    }
    return next;
  };
  const [nextA, nextB] = [following(a), following(b)];
  const replaced = new Set<string>();
  for (const [before, wordsA] of nextA) {
    const wordsB = nextB.get(before);
    if (!wordsB || before === "and" || before === "or") continue;
    const [[old, ...moreOld], [fresh, ...moreFresh]] = [wordsA.difference(wordsB), wordsB.difference(wordsA)];
    if (!old || !fresh || moreOld.length || moreFresh.length) continue;
    if (replaced.has(`${fresh} ${old}`)) return true;
    replaced.add(`${old} ${fresh}`);
  }
  return false;
}
