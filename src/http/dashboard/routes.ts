import {
  analyticsOf,
  completeTitle,
  graphView,
  inspect,
  listingOf,
  overviewOf,
  resolveWritten,
  wholeGraph,
} from "../../knowledge/read/index.ts";
import { choice, count, list, parseArguments, required, text } from "../../operations/parameters.ts";
import { filters } from "../../operations/shared-parameters.ts";
import { SEARCH_MODES } from "../../search/request.ts";
import { jsonOf, type Route } from "../route.ts";
import { answer, getJson } from "./json-route.ts";
import { REVIEW_ROUTES } from "./review-routes.ts";

/** Part of the public API. */
export const INSIGHT_ROUTES: Route[] = [
  getJson(
    "/api/graph",
    "Every entry, with its links and memberships as edges",
    { include_superseded: filters.include_superseded },
    ({ catalog }, args) => wholeGraph(catalog, Boolean(args.include_superseded)),
  ),
  getJson(
    "/api/analytics",
    "How agents use the store",
    {
      days: count({ default: 0, min: 0, max: 366 }, "Only the last so many days; default all"),
      limit: count({ default: 50, min: 1 }, "The length of each list"),
      time_zone: text("Where the days begin and end, such as Europe/Paris; default UTC"),
    },
    analyticsOf,
  ),
];

const LINKS = { written: required(list()), from: text() };

/** The dashboard's private API. It changes with the dashboard, so it is left out of the OpenAPI document. */
export const PAGE_ROUTES: Route[] = [
  getJson("/api/dashboard/overview", "Projects, tags and the schema", {}, (knowledge, _, caller) =>
    overviewOf(knowledge, caller),
  ),
  getJson(
    "/api/dashboard/entry",
    "An entry whole, or null",
    { id: required(text()) },
    (knowledge, { id }, caller) => inspect(knowledge, id, caller),
  ),
  getJson(
    "/api/dashboard/search",
    "A page of entries, searched for as the query is typed",
    {
      query: text(),
      ...filters,
      mode: choice(SEARCH_MODES),
      sort: choice(["title", "recent"]),
      page: count({ default: 0, min: 0, max: 100_000 }),
    },
    (knowledge, args, { checkedAgainst }) => listingOf(knowledge, args, { checkedAgainst }),
  ),
  getJson("/api/dashboard/titles", "Complete a title", { text: text() }, ({ catalog }, args) =>
    completeTitle(catalog, args.text ?? ""),
  ),
  getJson(
    "/api/dashboard/graph",
    "As much of the graph as can be drawn",
    { focus: text(), hops: count({ default: 2, min: 1, max: 3 }), project: text() },
    graphView,
  ),
  ...REVIEW_ROUTES,
  {
    method: "post",
    path: "/api/dashboard/links",
    summary: "Where links lead",
    async handle(c) {
      const { written, from } = parseArguments(c.req.path, LINKS, await jsonOf(c));
      return answer(c, (knowledge) => resolveWritten(knowledge, written, from));
    },
  },
];
