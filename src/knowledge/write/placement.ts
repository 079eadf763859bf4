import { invalid, toolError } from "../../base/errors.ts";
import { isUuid } from "../../base/hash.ts";
import type { Entry } from "../../entry/entry.ts";
import { normaliseId } from "../../entry/fields.ts";
import { rulesOf } from "../../entry/schema.ts";
import type { CurrentProject } from "../../git/repository.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, latestOf, matchEntries } from "../catalog/index.ts";
import {
  ancestryOf,
  currentHub,
  hubForWrite,
  hubOfCaller,
  hubsOf,
  hubTypes,
  insideCheckout,
  type PlannedHub,
  resolveProject,
} from "../projects/index.ts";

interface Request {
  part_of?: string[];
  project?: string;
  resource?: string;
  force?: boolean;
}

export interface Placement {
  part_of: string[];
  resource?: string;
  /** To be created only after the write has passed every check. */
  newHub?: PlannedHub;
  /** The project is the current one, which the writer did not name. */
  isDefaulted: boolean;
}

/** Decides the hubs and the resource of an entry of `type`; `old` is the entry being updated. */
export function place(
  catalog: Catalog,
  type: string,
  request: Request,
  current?: CurrentProject,
  old?: Entry,
): Placement {
  const rules = rulesOf(catalog.schema, type);
  // An entry in a repository has exactly one project, so naming another one replaces it.
  const isReplaced = request.project === "" || (request.project && old && rootOf(old.key).isRepository);
  const kept = isReplaced ? [] : (old?.part_of ?? []);
  const ids = new Set(
    request.part_of?.map((name) => (kept.includes(name) ? name : hubId(catalog, name, current))) ?? kept,
  );
  let newHub: PlannedHub | undefined;
  const join = (hub: Entry | PlannedHub) => {
    if ("fields" in hub) newHub = hub;
    ids.add("fields" in hub ? hub.fields.id : hub.id);
  };
  if (request.project) join(hubForWrite(catalog, request.project, current, request.force));

  // A hub's resource is its key. For other entries, a path in the checkout ties them to that project.
  const file =
    request.resource && !rules.membership_target ? insideCheckout(request.resource, current) : undefined;
  const untouched = old?.type === type && !request.part_of && request.project === undefined;
  // An existing entry that has no project keeps none, unless the update gives it a reason to have one.
  const takesDefault = old
    ? (rules.membership === "required" && !untouched) || file !== undefined
    : !rules.membership_target;
  const canHaveProject = rules.membership !== "none" && hubTypes(catalog).length > 0;
  const isDefaulted = Boolean(
    current && ids.size === 0 && request.project !== "" && takesDefault && canHaveProject,
  );
  if (current && isDefaulted) join(hubForWrite(catalog, current.name, current, true));
  if (request.project && rules.membership === "none")
    throw toolError("invalid", `An entry of type ${type} cannot belong to a project`, "leave out project");
  const part_of = [...ids];
  if (
    old &&
    !untouched &&
    hubsOf(catalog, { part_of }).some((hub) => ancestryOf(catalog, hub).includes(old))
  ) {
    throw invalid("A project cannot be part of itself or of one below it; choose another parent.");
  }
  const resource =
    file && isInCurrentProject(catalog, part_of, current) ? file : (request.resource ?? old?.resource);
  return { part_of, resource, newHub, isDefaulted };
}

/** Refuses a new entry that lacks a required project. An existing one only gets a warning. */
export function refuseWithoutProject({ schema }: Catalog, type: string, { part_of }: Placement): void {
  if (part_of.length > 0 || rulesOf(schema, type).membership !== "required") return;
  throw toolError(
    "invalid",
    `An entry of type ${type} belongs to a project and there is no current one`,
    "pass project (a new name creates it) or part_of",
  );
}

export function isInCurrentProject(
  catalog: Catalog,
  part_of: string[],
  current: CurrentProject | undefined,
): boolean {
  const hub = current && hubOfCaller(catalog, current);
  if (!hub) return false;
  return "fields" in hub ? part_of.includes(hub.fields.id) : hubsOf(catalog, { part_of }).includes(hub);
}

/** Resolves an item of `part_of`. A full id is accepted unchecked, since its hub may be written later. */
function hubId(catalog: Catalog, name: string, current?: CurrentProject): string {
  const id = normaliseId(name);
  const named = catalog.get(id);
  if (isUuid(id) && !(named && catalog.isHub(named))) return id;
  const found = matchEntries(catalog, name);
  if (found[0] && !found.some((entry) => catalog.isHub(entry)))
    throw toolError(
      "invalid",
      `part_of names an entry of type ${found[0].type}, not a hub`,
      "link to it in the content, and pass project instead",
    );
  const hub = resolveProject(catalog, name, current) ?? currentHub(catalog, current);
  if (!hub)
    throw toolError("not_found", "That project does not exist yet", "pass it as project, which creates it");
  return latestOf(catalog, hub).id;
}
