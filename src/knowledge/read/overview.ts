import { compareText } from "../../base/text.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { byTitle, cachedByRevision, isCurrent } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { allHubs, type Caller, checkedProjectOf, currentHub, hubsOf } from "../projects/index.ts";
import { markedEntries } from "./trust.ts";

const LISTED_TAGS = 300;

/** The projects, the commonest tags, the number of stale entries, and the schema. */
export async function overviewOf(knowledge: Knowledge, caller: Caller) {
  const stale = (await markedEntries(knowledge, caller)).doubt.length;
  return {
    ...overviewOfFiles(knowledge.catalog),
    stale,
    own_project: currentHub(knowledge.catalog, checkedProjectOf(caller))?.id,
  };
}

/** Cached, since every page load waits for it. */
const overviewOfFiles = cachedByRevision((catalog) => {
  const { schema } = catalog;
  const current = [...catalog.all().filter((entry) => isCurrent(catalog, entry))];
  return {
    total: current.length,
    projects: allHubs(catalog)
      .sort(byTitle)
      .map((hub) => ({
        ...named(hub),
        parent: hubsOf(catalog, hub)[0]?.id,
      })),
    tags: tally(current, ({ tags }) => tags).slice(0, LISTED_TAGS),
    schema: {
      types: [...schema.types].map(([name, rules]) => ({ name, ...rules })),
      link_weights: Object.fromEntries(schema.linkWeights),
    },
  };
});

/** How many entries have each name, the commonest first. */
export function tally(entries: Iterable<Entry>, namesOf: (entry: Entry) => string[]) {
  const counts = new Map<string, number>();
  for (const entry of entries)
    for (const name of namesOf(entry)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .map(([name, count]) => ({ name, count }))
    .sort((a, b) => b.count - a.count || compareText(a.name, b.name));
}
