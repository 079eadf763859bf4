import { findingsByKind, staleEntries, unsettledPairs } from "../../knowledge/doctor/index.ts";
import { deletedEntries, deletedEntry, recentChanges } from "../../knowledge/read/index.ts";
import { count, list, parseArguments, required, text } from "../../operations/parameters.ts";
import { jsonOf, type Route } from "../route.ts";
import { conflictsToReview } from "./conflicts.ts";
import { answer, getJson } from "./json-route.ts";

const REVIEWED = { marks: list(), until: text() };

/** The lists of the dashboard's review page. */
export const REVIEW_ROUTES: Route[] = [
  {
    method: "post",
    path: "/api/dashboard/changes",
    summary: "Changes by others, except those already reviewed",
    async handle(c) {
      const reviewed = parseArguments(c.req.path, REVIEWED, await jsonOf(c));
      return answer(c, (knowledge) => recentChanges(knowledge, { ...reviewed, reviewer: "dashboard" }));
    },
  },
  getJson("/api/dashboard/stale", "Stale entries, and why", {}, (knowledge, _, caller) =>
    staleEntries(knowledge, caller),
  ),
  getJson("/api/dashboard/pairs", "Unsettled pairs", {}, unsettledPairs),
  {
    method: "get",
    path: "/api/dashboard/conflicts",
    summary: "Sync conflicts",
    handle: (c) => answer(c, () => conflictsToReview(c.var.store)),
  },
  getJson(
    "/api/dashboard/deleted",
    "Deleted entries",
    { limit: count({ default: 50, min: 1 }), title: text() },
    (knowledge, { limit, title }) => deletedEntries(knowledge, limit, title),
  ),
  getJson(
    "/api/dashboard/deletion",
    "A deleted entry, or null",
    { id: required(text()) },
    (knowledge, { id }) => deletedEntry(knowledge, id),
  ),
  getJson("/api/dashboard/findings", "What doctor finds", {}, (knowledge, _, caller) =>
    findingsByKind(knowledge, caller),
  ),
];
