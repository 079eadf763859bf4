import { attempt, InkwellError, ignoring } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { sparse } from "../../base/sparse.ts";
import { clip, fold } from "../../base/text.ts";
import { isoSecond } from "../../base/time.ts";
import { redact } from "../../entry/secrets.ts";
import type { Match } from "../../search/request.ts";
import type { SearchFilters, UsageEvent } from "../../store/ledger.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, insideCheckout, resolveProject } from "../projects/index.ts";
import type { Filters } from "./filters.ts";
import { find } from "./find.ts";

/** Each question costs a search. Those that do not fit in this time are left for the next call. */
const SEARCHING_MS = 1000;

/** How well the store answers a question, as of its `state` at the time `at`. */
interface Verdict {
  match: Match;
  state?: string;
  at: number;
}

interface Question {
  query: string;
  filters?: Filters;
}

const knownVerdicts = new WeakMap<Knowledge, Map<string, Verdict>>();

/** Semantic search always returns something, so a miss is told by `match`, not by an empty result. */
export function matchOf({ match, ids }: UsageEvent): Match {
  return match === "none" || ids.length === 0 ? "none" : match === "weak" ? "weak" : "strong";
}

/** A search's filters, in a form that means the same later and to another caller. */
export function filtersToRecord({ catalog }: Knowledge, filters: Filters, { project: current }: Caller) {
  const {
    project,
    part_of,
    tags,
    entry_type,
    resource,
    since,
    as_of,
    include_superseded,
    stale,
    code_changed,
  } = filters;
  const idOf = (name: string) =>
    (catalog.get(name) ?? attempt(() => resolveProject(catalog, name, current), InkwellError))?.id;
  const safe = (text: string) => clip(redact(text), 200);
  // The current project may have no hub yet.
  const nameOf = (name: string) => idOf(name) ?? safe(name === "." ? (current?.name ?? name) : name);
  const recorded = sparse({
    project: project && nameOf(project),
    part_of: part_of?.slice(0, LIMITS.tags).map(nameOf),
    tags: tags?.slice(0, LIMITS.tags).map(safe).sort(),
    entry_type: entry_type && safe(entry_type),
    resource: resource && safe(insideCheckout(resource, current) || resource),
    ...{ since, as_of, include_superseded, stale, code_changed },
  });
  return Object.keys(recorded).length ? (recorded as SearchFilters) : undefined;
}

const keyOf = ({ query = "", filters }: UsageEvent) => JSON.stringify([fold(query), filters]);

/** The searches that failed, by how well the store answers them now. The commonest come first. */
export async function openQuestions(knowledge: Knowledge, searches: UsageEvent[]) {
  const failed = searches.filter((event) => event.query && matchOf(event) !== "strong").reverse();
  const known = knownVerdicts.get(knowledge);
  const questions = [...Map.groupBy(failed, keyOf).values()]
    .sort((a, b) => b.length - a.length)
    .map((asked) => {
      const latest = asked[0] as UsageEvent;
      const [{ query = "", filters, at }, key] = [latest, keyOf(latest)];
      const verdict = known?.get(key) ?? { match: matchOf(latest), at: 0 };
      return {
        key,
        query,
        filters: filters as Filters | undefined,
        count: asked.length,
        last: isoSecond(at),
        verdict,
      };
    });
  knownVerdicts.set(knowledge, new Map(questions.map(({ key, verdict }) => [key, verdict])));
  const pending = await askAgain(knowledge, questions);
  const withMatch = (match: Match) =>
    questions.flatMap(({ key: _, verdict, ...question }) => (verdict.match === match ? question : []));
  return { none: withMatch("none"), weak: withMatch("weak"), pending };
}

/** Updates the verdicts that are out of date, the oldest first. Returns how many there was no time for. */
async function askAgain(knowledge: Knowledge, questions: (Question & { verdict: Verdict })[]) {
  const state = `${knowledge.catalog.revision} ${knowledge.search.pending}`;
  const due = questions
    .filter(({ verdict }) => verdict.state !== state)
    .sort((a, b) => a.verdict.at - b.verdict.at);
  let deadline: number | undefined;
  for (const [done, { verdict, ...question }] of due.entries()) {
    if (deadline && performance.now() > deadline) return due.length - done;
    const match = (await matchNow(knowledge, question).catch(ignoring(InkwellError))) ?? verdict.match;
    Object.assign(verdict, { match, state, at: performance.now() });
    // The first search may have had to load the model.
    deadline ??= performance.now() + SEARCHING_MS;
  }
  return 0;
}

async function matchNow(knowledge: Knowledge, { query, filters }: Question): Promise<Match> {
  const { match, count } = await find(
    knowledge,
    { ...filters, query, mode: "hybrid", limit: 1, max_tokens: 1 },
    {},
  );
  return count ? match : "none";
}
