import { isoSecond } from "../../base/time.ts";
import { dateOf, type Entry, named } from "../../entry/entry.ts";
import type { SearchRequest } from "../../search/request.ts";
import { snippetsFor } from "../../search/snippets.ts";
import { byTitle, deprecationOf, successorOf } from "../catalog/index.ts";
import { markLabels } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, hubsOf } from "../projects/index.ts";
import { facetsOf, isChosen } from "./facets.ts";
import { type Filters, filterWithMarks } from "./filters.ts";
import { rank } from "./find.ts";
import { newestFirst } from "./relations.ts";
import { byTrust, isBrokenRule, type Trust } from "./trust.ts";

export interface ListingRequest extends Filters {
  query?: string;
  mode?: SearchRequest["mode"];
  sort?: "title" | "recent";
  trust?: Trust;
  /** From 0. One past the end gives the last. */
  page: number;
}

const PAGE = { listed: 100, found: 50 };
/** Ranking reads each hit's text, so it goes only this many deep at a time. */
const DEPTH = 1000;
const SNIPPET_TOKENS = 12_000;

/** A page of the entries that a person browses or searches for, how many there are, and what they have in common. */
export async function listingOf(knowledge: Knowledge, request: ListingRequest, caller: Caller) {
  const { catalog } = knowledge;
  const { entry_type, part_of, tags, ...unfaceted } = request;
  const filter = await filterWithMarks(knowledge, unfaceted, caller);
  if (request.trust) {
    const { groups, doubts } = await byTrust(knowledge, filter.accepts, caller);
    const chosen = new Set(groups[request.trust]);
    Object.assign(filter, { accepts: (entry: Entry) => chosen.has(entry), doubts });
  } else if (filter.doubts) {
    // A broken rule is not out of date: the code is wrong.
    const { accepts, doubts } = filter;
    filter.accepts = (entry) => accepts(entry) && !isBrokenRule(knowledge, doubts, entry);
  }
  const passes = isChosen(catalog, request);
  const search = request.query?.trim()
    ? await searchFor(knowledge, request, filter.accepts, passes)
    : undefined;
  const pool = search?.entries ?? [...catalog.all().filter(filter.accepts)];
  const chosen = pool.filter(passes);
  const sorted = search ? chosen : request.sort === "title" ? chosen.sort(byTitle) : newestFirst(chosen);

  const size = search ? PAGE.found : PAGE.listed;
  const pages = Math.max(1, Math.ceil(sorted.length / size));
  const page = Math.min(request.page, pages - 1);
  const shown = sorted.slice(page * size, (page + 1) * size);
  const marks = await (filter.doubts ?? (await knowledge.doubts.about(shown, caller))).marksOf(shown);
  const snippets = search ? snippetsFor(shown, search.ranking, SNIPPET_TOKENS) : [];
  return {
    rows: shown.map((entry, i) => ({
      ...named(entry),
      type: entry.type,
      tags: entry.tags,
      project: hubsOf(catalog, entry)[0]?.title,
      // A note dated without a time has that day in every time zone.
      date: isoSecond(dateOf(entry)).replace("T00:00:00Z", ""),
      snippet: snippets[i]?.text,
      marks: markLabels(marks.get(entry) ?? {}),
      isSuperseded: Boolean(successorOf(catalog, entry)),
      isDeprecated: Boolean(deprecationOf(catalog, entry)),
    })),
    total: sorted.length,
    page,
    pages,
    facets: facetsOf(catalog, pool, request),
    search: search && {
      match: search.ranking.match,
      corrected: search.ranking.correctedQuery,
      hasMore: search.hasMore,
      unembedded: knowledge.search.pending,
    },
  };
}

/**
 * Searches without the chosen facets, since how near a hit must be depends on the best one: with them, a facet
 * would lead to more entries than it counted. Only a search with too many hits is narrowed first.
 */
async function searchFor(
  knowledge: Knowledge,
  { query = "", mode = "hybrid", page, entry_type, part_of, tags }: ListingRequest,
  accepts: (entry: Entry) => boolean,
  passes: (entry: Entry) => boolean,
) {
  const depth = DEPTH * Math.ceil(((page + 2) * PAGE.found) / DEPTH);
  const among = async (test: typeof accepts) => {
    const ranking = await rank(knowledge, test, { query, mode, limit: depth + 1, isTyping: true });
    const entries = ranking.hits.slice(0, depth).flatMap(({ key }) => knowledge.catalog.byKey.get(key) ?? []);
    return { ranking, entries, hasMore: ranking.hits.length > depth };
  };
  const found = await among(accepts);
  const isNarrowed = entry_type || part_of?.length || tags?.length;
  return found.hasMore && isNarrowed ? among((entry) => accepts(entry) && passes(entry)) : found;
}
