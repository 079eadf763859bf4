import type { Entry } from "../../entry/entry.ts";
import type { Catalog } from "../catalog/index.ts";
import { hubsOf } from "../projects/index.ts";
import { type Filters, filterFor } from "./filters.ts";
import { tally } from "./overview.ts";

type Chosen = Pick<Filters, "entry_type" | "part_of" | "tags">;

/** Whether an entry has the chosen type, project and tags. */
export function isChosen(catalog: Catalog, { entry_type, part_of, tags }: Chosen): (entry: Entry) => boolean {
  return filterFor(catalog, { entry_type, part_of, tags, include_superseded: true });
}

/** How many of the entries each choice would leave. A project or a type replaces the chosen one; a tag is added. */
export function facetsOf(catalog: Catalog, entries: Entry[], chosen: Chosen) {
  const left = (change: Chosen) => entries.filter(isChosen(catalog, { ...chosen, ...change }));
  return {
    projects: tally(left({ part_of: [] }), (entry) =>
      [...new Set(hubsOf(catalog, entry))].map(({ id }) => id),
    ),
    types: tally(left({ entry_type: undefined }), ({ type }) => [type]),
    tags: tally(left({}), ({ tags }) => withParents(tags)),
  };
}

/** `garden/pond` also counts for `garden`, which takes it in. */
function withParents(tags: string[]): string[] {
  if (!tags.some((tag) => tag.includes("/"))) return tags;
  const ends = (tag: string) => [...tag.matchAll(/(?<=.)\/|$/g)].map(({ index }) => index);
  return [...new Set(tags.flatMap((tag) => ends(tag).map((end) => tag.slice(0, end))))];
}
