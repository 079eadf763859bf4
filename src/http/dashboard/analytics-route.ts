import { analyticsOf } from "../../knowledge/read/index.ts";
import { count, text } from "../../operations/parameters.ts";
import { getJson } from "./json-route.ts";

export const ANALYTICS_ROUTE = getJson(
  "/api/analytics",
  "How agents use the store",
  {
    days: count({ default: 0, min: 0, max: 366 }, "Only the last so many days; default all"),
    limit: count({ default: 50, min: 1 }, "The length of each list"),
    time_zone: text("Where the days begin and end, such as Europe/Paris; default UTC"),
  },
  analyticsOf,
);
