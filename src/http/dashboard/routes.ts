import {
  findingsByKind,
  flaggedEntries,
  learnedEntries,
  staleEntries,
  unsettledPairs,
  waitingCounts,
} from "../../knowledge/doctor/index.ts";
import {
  analyticsOf,
  completeTitle,
  deletedEntries,
  deletedEntry,
  graphView,
  inspect,
  listingOf,
  modelAdviceOf,
  overviewOf,
  recentChanges,
  resolveWritten,
  TRUST,
  trustSummary,
  wholeGraph,
} from "../../knowledge/read/index.ts";
import { choice, count, list, required, text } from "../../operations/parameters.ts";
import { filters } from "../../operations/shared-parameters.ts";
import { SEARCH_MODES } from "../../search/request.ts";
import type { Route } from "../route.ts";
import { conflictsToReview } from "./conflicts.ts";
import { get, post } from "./json-route.ts";
import { keep, undoKeep } from "./keep.ts";
import { pastHoldings, readPast, searchPast } from "./past.ts";

const ANALYTICS = {
  days: count({ default: 0, min: 0, max: 366 }, "Only the last so many days; default all"),
  limit: count({ default: 50, min: 1 }, "The length of each list"),
  time_zone: text("Where the days begin and end, such as Europe/Paris; default UTC"),
};

/** Part of the public API. */
export const INSIGHT_ROUTES: Route[] = [
  {
    path: "/api/graph",
    summary: "Every entry, with its links and memberships as edges",
    ...get({ include_superseded: filters.include_superseded }, ({ catalog }, args) =>
      wholeGraph(catalog, Boolean(args.include_superseded)),
    ),
  },
  { path: "/api/analytics", summary: "How agents use the store", ...get(ANALYTICS, analyticsOf) },
];

const ID = { id: required(text()) };
const GRAPH = { focus: text(), hops: count({ default: 1, min: 1, max: 3 }), project: text() };
const SEARCH = {
  query: text(),
  ...filters,
  mode: choice(SEARCH_MODES),
  sort: choice(["title", "recent"]),
  trust: choice(TRUST),
  page: count({ default: 0, min: 0, max: 100_000 }),
};

/** By their names under `/api/dashboard/`. */
const PAGE_READS = {
  overview: get({}, async (knowledge, _, { caller, openPast }) => ({
    ...(await overviewOf(knowledge, caller)),
    has_past: openPast !== undefined,
  })),
  trust: get({ project: text() }, (knowledge, { project }, { caller }) =>
    trustSummary(knowledge, project, caller),
  ),
  model: get({}, async (knowledge) => ({ advice: await modelAdviceOf(knowledge) })),
  entry: get(ID, (knowledge, { id }, { caller }) => inspect(knowledge, id, caller)),
  search: get(SEARCH, (knowledge, args, { caller: { checkedAgainst } }) =>
    listingOf(knowledge, args, { checkedAgainst }),
  ),
  titles: get({ text: text() }, ({ catalog }, args) => completeTitle(catalog, args.text ?? "")),
  graph: get(GRAPH, (knowledge, args, { caller }) => graphView(knowledge, args, caller)),
  links: post({ written: required(list()), from: text() }, (knowledge, { written, from }) =>
    resolveWritten(knowledge, written, from),
  ),

  past: get({}, (_knowledge, _args, request) => pastHoldings(request)),
  "past/search": get({ query: required(text()), mode: SEARCH.mode, as_of: text() }, (_, args, request) =>
    searchPast(request, args),
  ),
  "past/item": get({ ref: required(text()) }, (_, { ref }, request) => readPast(request, ref)),

  // The lists of the review page.
  waiting: get({}, (knowledge, _, { caller }) => waitingCounts(knowledge, caller)),
  changes: get({}, recentChanges),
  learned: get({}, learnedEntries),
  stale: get({}, (knowledge, _, { caller }) => staleEntries(knowledge, "doubt", caller)),
  rules: get({}, (knowledge, _, { caller }) => staleEntries(knowledge, "broken", caller)),
  unhelpful: get({}, flaggedEntries),
  pairs: get({}, unsettledPairs),
  conflicts: get({}, (_knowledge, _args, { store }) => conflictsToReview(store)),
  deleted: get({ limit: count({ default: 50, min: 1 }), title: text() }, (knowledge, { limit, title }) =>
    deletedEntries(knowledge, limit, title),
  ),
  deletion: get(ID, (knowledge, { id }) => deletedEntry(knowledge, id)),
  findings: get({}, (knowledge, _, { caller }) => findingsByKind(knowledge, caller)),
  keep: post({ marks: list(), until: text() }, keep),
  "keep/undo": post({ batch: required(text()) }, undoKeep),
};

export type Answers = { [Name in keyof typeof PAGE_READS]: Required<(typeof PAGE_READS)[Name]>["answer"] };

/** The dashboard's private API. It changes with the dashboard, so it is left out of the OpenAPI document. */
export const PAGE_ROUTES: Route[] = Object.entries(PAGE_READS).map(([name, read]) => ({
  ...read,
  path: `/api/dashboard/${name}`,
  summary: name,
}));
