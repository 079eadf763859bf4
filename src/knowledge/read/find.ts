import { LIMITS, tooLarge } from "../../base/limits.ts";
import { shortened } from "../../base/shorten.ts";
import { round, sparse } from "../../base/sparse.ts";
import { clip } from "../../base/text.ts";
import { isoDay } from "../../base/time.ts";
import { countTokens } from "../../base/tokens.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { rulesOf } from "../../entry/schema.ts";
import { sectionAt } from "../../entry/sections.ts";
import { bodyOf } from "../../search/document.ts";
import type { Ranking, SearchRequest } from "../../search/request.ts";
import { type Snippet, snippetsFor } from "../../search/snippets.ts";
import { type Catalog, deprecationOf, lineageOf, successorOf, unusualShortId } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { ancestryOf, type Caller, currentHub, hubsOf } from "../projects/index.ts";
import { damageTo } from "./damage.ts";
import { type Filters, filterFor, filterWithMarks } from "./filters.ts";
import { originOf } from "./origin.ts";

export interface FindRequest
  extends Filters,
    Pick<SearchRequest, "query" | "mode" | "limit" | "dropsLaggards"> {
  max_tokens: number;
}

/** An id takes about this many more tokens than ordinary text of its length. */
export const ID_SURCHARGE = 12;
const LEAST_SNIPPET_TOKENS = 45;
/** However small the budget, an ordinary hit keeps all its fields. */
const LEAST_FIELD_TOKENS = 250;
const SECTION_CHARACTERS = 200;
const MOST_TRIES = 4;

/** Ranks the entries that pass the test, by the store's signals and any others in the request. */
export function rank(
  knowledge: Knowledge,
  accepts: (entry: Entry) => boolean,
  request: Omit<SearchRequest, "accepts" | "usesOf">,
): Promise<Ranking> {
  if (Buffer.byteLength(request.query) > LIMITS.queryBytes)
    throw tooLarge("The query", "16 KB", "keep its most telling lines");
  return knowledge.search.search({
    ...request,
    accepts: knowledge.catalog.keyTest(accepts),
    usesOf: (keys) => usesOf(knowledge, keys),
  });
}

/** Runs a search with the store's filters and ranking signals, and builds the results. */
export async function find(knowledge: Knowledge, request: FindRequest, caller: Caller) {
  const { query, mode, limit, dropsLaggards } = request;
  await knowledge.refresh();
  const { catalog, search } = knowledge;
  const hub = request.project || request.part_of?.length ? undefined : currentHub(catalog, caller.project);
  const filter = await filterWithMarks(knowledge, request, caller);
  const byLinks = knowledge.doubts.withoutCode(caller);
  const ranking = await rank(knowledge, filter.accepts, {
    query,
    mode,
    limit,
    dropsLaggards,
    isPreferred: hub && catalog.keyTest(ownProjectTest(catalog, hub)),
    async newerOf(keys) {
      const marks = await byLinks.marksOf(keys.flatMap((key) => catalog.byKey.get(key) ?? []));
      return new Map(
        [...marks].flatMap(([{ key }, { newer }]) => {
          const entry = catalog.get(newer?.id);
          return entry ? [[key, entry.key] as const] : [];
        }),
      );
    },
    correctionsOf(key) {
      const entry = catalog.byKey.get(key);
      return entry ? byLinks.correctionsOf(entry).map((other) => other.key) : [];
    },
  });

  const found = ranking.hits.flatMap(({ key, score }) => {
    const entry = catalog.byKey.get(key);
    return entry ? { entry, score } : [];
  });
  const entries = found.map(({ entry }) => entry);
  const doubts = filter.doubts ?? (await knowledge.doubts.about(entries, caller));
  const marks = await doubts.marksOf(entries);
  const warning = ranking.match === "none" && whyNoMatch(catalog, request, ranking);
  // Half of the budget stays for the snippets, whatever the files' other fields hold.
  const fieldTokens = Math.max(LEAST_FIELD_TOKENS, request.max_tokens / 2 / entries.length);
  const hits = found.map(({ entry, score }) => {
    const { id, title, tags, type } = entry;
    const details = sparse({
      ...originOf(knowledge, entry),
      short_id: unusualShortId(catalog, entry),
      project: hubsOf(catalog, entry)[0]?.title,
      date: isoDay(dateOf(entry)),
      ...marks.get(entry),
      superseded_by: successorOf(catalog, entry)?.id,
      deprecated: deprecationOf(catalog, entry),
      warning: damageTo(entry),
    });
    return { entry, score, fields: shortened({ id, title, tags, type, ...details }, fieldTokens) };
  });
  const replyWith = (snippets: Snippet[]) => {
    const results = hits.map(({ entry, score, fields: { id, title, tags, type, ...details } }, i) => {
      const { text = "", complete = true, offset = 0 } = snippets[i] ?? {};
      const hasSection = !complete && ranking.match !== "none" && offset < entry.body.length;
      const extent = sparse({
        complete: complete && !entry.searchBody,
        section: hasSection && clip(sectionAt(bodyOf(entry), offset)?.name ?? "", SECTION_CHARACTERS),
      });
      return { id, title, tags, type, snippet: text, score: round(score), ...extent, ...details };
    });
    const details = sparse({
      unmatched_terms: ranking.unmatchedTerms,
      corrected_query: ranking.correctedQuery,
      removed_by_operators: ranking.removedByOperators,
      warning,
      pending_embeddings: search.pending,
      ...doubts.counts,
    });
    return { count: results.length, results, match: ranking.match, ...details };
  };
  return withinBudget(request.max_tokens, entries.length, (budget) =>
    replyWith(budget === undefined ? [] : snippetsFor(entries, ranking, budget)),
  );
}

/** `none` tells an agent to stop searching, so it must hear if its own request was the cause. */
function whyNoMatch(catalog: Catalog, { entry_type, tags }: Filters, ranking: Ranking): string | undefined {
  const hasKind = filterFor(catalog, { entry_type, tags });
  if ((entry_type || tags?.length) && !catalog.all().some(hasKind))
    return "No entry at all has that entry_type and those tags; ask again without them.";
  if (ranking.removedByOperators)
    return "Quotes, - or AND removed entries that have the words; unless you meant that, ask again without them.";
  return ranking.hasExclusion
    ? "A word after NOT or a leading - is excluded; to search for it, ask again without that."
    : undefined;
}

/** Gives the snippets what the other fields leave. `replyFor` without a budget has no snippets. */
function withinBudget<T>(maxTokens: number, hits: number, replyFor: (budget?: number) => T): T {
  const sizeOf = (reply: T) => countTokens(JSON.stringify(reply));
  const bare = sizeOf(replyFor());
  // It cannot fit anyway, so the best hit may as well have its sentence.
  if (bare >= maxTokens) return replyFor(Math.min(maxTokens, LEAST_SNIPPET_TOKENS));
  const allowed = maxTokens - ID_SURCHARGE * hits;
  // Escapes and section names come on top, and may take another try.
  for (let tries = 1, budget = allowed - bare; ; tries++) {
    const reply = replyFor(Math.max(0, budget));
    const excess = sizeOf(reply) - allowed;
    if (excess <= 0 || budget <= 0 || tries === MOST_TRIES) return reply;
    budget -= excess * tries;
  }
}

/** Whether an entry belongs to the hub, or to one above it. */
function ownProjectTest(catalog: Catalog, hub: Entry): (entry: Entry) => boolean {
  const ids = new Set(ancestryOf(catalog, hub).flatMap((own) => lineageOf(catalog, own).map(({ id }) => id)));
  return ({ part_of }) => part_of.some((id) => ids.has(id));
}

async function usesOf({ catalog, usage }: Knowledge, keys: string[]): Promise<Map<string, number>> {
  const entries = keys
    .flatMap((key) => catalog.byKey.get(key) ?? [])
    .filter(({ type }) => rulesOf(catalog.schema, type).usage_boost);
  const recalls = await usage.recallCounts(entries.map(({ id }) => id));
  return new Map(entries.map(({ id, key }) => [key, recalls.get(id)?.count ?? 0]));
}
