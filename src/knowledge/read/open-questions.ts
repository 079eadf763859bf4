import { InkwellError, ignoring } from "../../base/errors.ts";
import { fold } from "../../base/text.ts";
import { isoSecond } from "../../base/time.ts";
import type { Match } from "../../search/request.ts";
import type { UsageEvent } from "../../store/ledger.ts";
import type { Knowledge } from "../knowledge.ts";
import { find } from "./find.ts";

/** Each question costs a search. Those that do not fit in this time are left for the next call. */
const SEARCHING_MS = 1000;

/** How well the store answers a question, as of its `state` at the time `at`. */
interface Verdict {
  match: Match;
  state?: string;
  at: number;
}

const knownVerdicts = new WeakMap<Knowledge, Map<string, Verdict>>();

/** Semantic search always returns something, so a miss is told by `match`, not by an empty result. */
export function matchOf({ match, ids }: UsageEvent): Match {
  return match === "none" || ids.length === 0 ? "none" : match === "weak" ? "weak" : "strong";
}

/** The searches that failed, by how well the store answers them now. The commonest come first. */
export async function openQuestions(knowledge: Knowledge, searches: UsageEvent[]) {
  const failed = searches.filter((event) => event.query && matchOf(event) !== "strong").reverse();
  const known = knownVerdicts.get(knowledge);
  const questions = [...Map.groupBy(failed, ({ query = "" }) => fold(query)).values()]
    .sort((a, b) => b.length - a.length)
    .map((asked) => {
      const latest = asked[0] as UsageEvent;
      const { query = "", at } = latest;
      const verdict = known?.get(query) ?? { match: matchOf(latest), at: 0 };
      return { query, count: asked.length, last: isoSecond(at), verdict };
    });
  knownVerdicts.set(knowledge, new Map(questions.map(({ query, verdict }) => [query, verdict])));
  const pending = await askAgain(knowledge, questions);
  const withMatch = (match: Match) =>
    questions.flatMap(({ verdict, ...question }) => (verdict.match === match ? question : []));
  return { none: withMatch("none"), weak: withMatch("weak"), pending };
}

/** Updates the verdicts that are out of date, the oldest first. Returns how many there was no time for. */
async function askAgain(knowledge: Knowledge, questions: { query: string; verdict: Verdict }[]) {
  const state = `${knowledge.catalog.revision} ${knowledge.search.pending}`;
  const due = questions
    .filter(({ verdict }) => verdict.state !== state)
    .sort((a, b) => a.verdict.at - b.verdict.at);
  let deadline: number | undefined;
  for (const [done, { query, verdict }] of due.entries()) {
    if (deadline && performance.now() > deadline) return due.length - done;
    const match = (await matchNow(knowledge, query).catch(ignoring(InkwellError))) ?? verdict.match;
    Object.assign(verdict, { match, state, at: performance.now() });
    // The first search may have had to load the model.
    deadline ??= performance.now() + SEARCHING_MS;
  }
  return 0;
}

async function matchNow(knowledge: Knowledge, query: string): Promise<Match> {
  const { match, count } = await find(knowledge, { query, mode: "hybrid", limit: 1, max_tokens: 1 }, {});
  return count ? match : "none";
}
