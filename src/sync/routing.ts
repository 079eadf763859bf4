import { uuidFrom } from "../base/hash.ts";
import { fold } from "../base/text.ts";
import type { Entry } from "../entry/entry.ts";
import { rulesOf } from "../entry/schema.ts";
import { keyOfName, keyOfResource } from "../git/project-keys.ts";
import { type Catalog, lineageOf } from "../knowledge/catalog/index.ts";
import { ancestryOf, hubsOf } from "../knowledge/projects/index.ts";

/** Sends matching entries to the repository `name`. Without `project` and `type`, all entries match. */
export interface Route {
  name: string;
  project?: string;
  type?: string;
}

type Routed = Pick<Entry, "id" | "title" | "type" | "part_of" | "resource" | "aliases">;

/** The repository of the first route that matches; "" keeps the entry local. */
export function routeOf(routes: Route[], catalog: Catalog, entry: Routed): string {
  const above = hubsOf(catalog, entry)
    .flatMap((hub) => ancestryOf(catalog, hub))
    .flatMap((hub) => lineageOf(catalog, hub));
  // A hub that a write auto-creates is routed with its member's type, so recognise it by its derived id.
  const isHub =
    rulesOf(catalog.schema, entry.type).membership_target || entry.id === uuidFrom(entry.resource ?? "");
  const projects = isHub ? [entry, ...above] : above;
  const matches = ({ project, type }: Route) =>
    (!type || fold(type) === fold(entry.type)) && (!project || projects.some((hub) => isNamed(hub, project)));
  return routes.find(matches)?.name ?? "";
}

/** Exact matches only: a fuzzy match could share the wrong project. */
function isNamed({ id, title, aliases = [], resource = "" }: Routed, project: string): boolean {
  const isKey = keyOfResource(resource) === keyOfName(project);
  return isKey || [id, title, ...aliases].map(fold).includes(fold(project));
}
