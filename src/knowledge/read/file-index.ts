// An index from files to the entries that may be about them, so that a hook need not read every entry.
import type { Entry } from "../../entry/entry.ts";
import type { CurrentProject } from "../../git/repository.ts";
import type { Catalog } from "../catalog/index.ts";
import { insideCheckout, pathsAbove, plainPath } from "../projects/index.ts";

const RULE = "rule";
/** The end of a file's name, such as `pool.ts` of `db-pool.ts`. */
const NAME_END = /\w*\.\w+$/;

/** At least the entries that the filter `resource` accepts. For a name without an extension, that is all of them. */
export function mayBeAbout(catalog: Catalog, resource: string, project?: CurrentProject): Iterable<Entry> {
  const name = NAME_END.exec((insideCheckout(resource, project) ?? plainPath(resource)).slice(-300))?.[0];
  if (!name) return catalog.all();
  const names = [
    RULE,
    name,
    ...pathsAbove(resource, project)
      .values()
      .map((path) => `/${path}`),
  ];
  return new Set(names.flatMap((indexed) => catalog.find(filesOf, indexed)));
}

function filesOf({ title, body, anchors, evidence = [], resource, appliesTo }: Entry): string[] {
  const names = resource ? [`/${plainPath(resource)}`] : [];
  if (appliesTo) names.push(RULE);
  for (const text of [title, body, ...evidence.map(({ file }) => file), ...Object.values(anchors ?? {})]) {
    // Looking for the dot first is several times quicker than matching every word.
    for (const { 0: extension, index } of text.matchAll(/\.\w+/g)) {
      let start = index;
      while (/\w/.test(text[start - 1] ?? "")) start--;
      names.push(text.slice(start, index + extension.length));
    }
  }
  return names;
}
