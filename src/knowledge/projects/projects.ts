import { firstNonEmpty, reachable } from "../../base/collections.ts";
import { invalid, toolError } from "../../base/errors.ts";
import { isUuid, uuidFrom } from "../../base/hash.ts";
import { clip, fold } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { type Fields, normaliseId } from "../../entry/fields.ts";
import { rulesOf, type Schema } from "../../entry/schema.ts";
import { looseName, typoTest } from "../../entry/similar-names.ts";
import { isRepositoryKey, keyOfName, keyOfResource, titleFromKey } from "../../git/project-keys.ts";
import type { CurrentProject } from "../../git/repository.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, candidatesOf, isCurrent, latestOf, lineageOf } from "../catalog/index.ts";
import { allHubs, hubsBy, hubTypes, namesOf } from "./hub-index.ts";

/** A hub (a project's entry) yet to be created. It depends only on its key, so teammates write identical files. */
export interface PlannedHub {
  fields: Fields & { id: string; title: string; type: string };
  body: string;
}

export const PLACEHOLDER = "not recorded yet";

/** The hubs that an entry belongs to; a superseded hub stands for its successor. */
export function hubsOf(catalog: Catalog, { part_of }: Pick<Entry, "part_of">): Entry[] {
  return part_of.flatMap((id) => {
    const hub = catalog.get(id);
    return hub ? latestOf(catalog, hub) : [];
  });
}

export function sameHubs(catalog: Catalog, a: string[], b: string[]): boolean {
  if (a.length === b.length && a.every((id, i) => id === b[i])) return true;
  if (a.length === 0 || b.length === 0) return false;
  const heads = (ids: string[]) => new Set(ids.map((id) => hubsOf(catalog, { part_of: [id] })[0]?.id ?? id));
  return heads(a).symmetricDifference(heads(b)).size === 0;
}

export function membersOf(catalog: Catalog, hub: Entry): Entry[] {
  const members = new Set(lineageOf(catalog, hub).flatMap(({ id }) => catalog.find("partOf", id)));
  return [...members].filter((member) => isCurrent(catalog, member));
}

/** The hub, then its parents, and theirs. */
export function ancestryOf(catalog: Catalog, hub: Entry): Entry[] {
  return reachable([hub], (child) => hubsOf(catalog, child));
}

/** The hub, then its children, and theirs. */
function descendantsOf(catalog: Catalog, hub: Entry): Entry[] {
  return reachable([hub], (parent) =>
    lineageOf(catalog, parent).flatMap(({ id }) => hubsBy(catalog, "parent", id)),
  );
}

/** Whether an entry belongs to the hub, to one above or below it, or to no project. With no hub, only the last. */
export function projectScope(catalog: Catalog, hub: Entry | undefined): (entry: Entry) => boolean {
  const family = hub ? [...ancestryOf(catalog, hub), ...descendantsOf(catalog, hub)] : [];
  const ids = new Set(family.flatMap((relative) => lineageOf(catalog, relative).map(({ id }) => id)));
  return (entry) => {
    if (catalog.isHub(entry)) return ids.has(entry.id);
    return entry.part_of.some((id) => ids.has(id)) || !entry.part_of.some((id) => catalog.get(id));
  };
}

/** The hub of the caller's project, if there is one yet. */
export function currentHub(catalog: Catalog, current: CurrentProject | undefined): Entry | undefined {
  if (!current) return undefined;
  if (!current.mainCheckout) return matchHubs(catalog, current.name)[0];
  return hubWithKey(catalog, current.name) ?? hubWithKey(catalog, current.mainCheckout);
}

/** Resolves a `project` filter. Undefined if it names the current project, and that has no hub yet. */
export function resolveProject(catalog: Catalog, given: string, current?: CurrentProject): Entry | undefined {
  const name = nameMeant(given, current);
  const hub = findHub(catalog, name, current);
  if (hub || isCurrentName(name, current)) return hub;
  const near = nearHubs(catalog, name);
  const hubs = near.length ? near : allHubs(catalog);
  const remedy = hubs.length ? "pass one of the candidates" : "there are none yet, so leave project out";
  throw toolError("not_found", `No project is named ${quote(name)}`, remedy, {
    candidates: candidatesOf(catalog, hubs),
  });
}

/** The hub that a write names, or the plan to create it. */
export function hubForWrite(
  catalog: Catalog,
  given: string,
  current?: CurrentProject,
  force = false,
): Entry | PlannedHub {
  const name = nameMeant(given, current);
  const hub = findHub(catalog, name, current);
  if (hub) return hub;
  if (current?.mainCheckout && isCurrentName(name, current)) return hubOfCaller(catalog, current);
  if (isUuid(name.trim()))
    throw toolError("not_found", `No project has the id ${name}`, `pass the project's name instead`);
  const near = force || isRepositoryKey(name) ? [] : nearHubs(catalog, name);
  if (near.length === 0) return planNamedHub(catalog, name);
  throw toolError(
    "ambiguous",
    `No project is named ${quote(name)}, but one nearly is`,
    "pass one of the candidates, or force to create it",
    { candidates: candidatesOf(catalog, near) },
  );
}

export function hubOfCaller(catalog: Catalog, current: CurrentProject): Entry | PlannedHub {
  const { name, mainCheckout } = current;
  return (
    currentHub(catalog, current) ??
    (mainCheckout ? planHub(catalog, name, titleFromKey(name)) : planNamedHub(catalog, name))
  );
}

/** `.` stands for the current project. */
function nameMeant(name: string, current: CurrentProject | undefined): string {
  if (name.trim() !== ".") return name;
  if (current) return current.name;
  throw toolError(
    "invalid",
    'There is no current project for "." to mean',
    "work inside a git repository, or pass the project's name",
  );
}

function findHub(catalog: Catalog, name: string, current?: CurrentProject): Entry | undefined {
  const found = matchHubs(catalog, name);
  if (current?.mainCheckout) {
    const own = currentHub(catalog, current);
    if (own && found.includes(own)) return own;
    // The current repository's name always means that one, even if only a namesake has a hub.
    if (isCurrentName(name, current) && found.every(({ resource = "" }) => isRepositoryKey(resource)))
      return own;
  } else if (current && found.length !== 1 && fold(name) !== fold(current.name)) {
    const own = currentHub(catalog, current);
    if (own && (found.includes(own) || (found.length === 0 && isCurrentName(name, current)))) return own;
  }
  if (found.length < 2) return found[0];
  throw toolError(
    "ambiguous",
    `${found.length} projects are named ${quote(name)}`,
    "pass the id of one of the candidates",
    { candidates: candidatesOf(catalog, found) },
  );
}

/** By id, title, alias or key; then without regard to punctuation; then by id prefix. */
function matchHubs(catalog: Catalog, name: string): Entry[] {
  const byId = catalog.get(normaliseId(name));
  if (byId && catalog.isHub(byId)) return [latestOf(catalog, byId)];
  const folded = fold(name);
  const alike = hubsBy(catalog, "name", looseName(name));
  return firstNonEmpty([
    () => alike.filter((hub) => fold(hub.title) === folded),
    () => alike.filter((hub) => hub.aliases?.some((alias) => fold(alias) === folded)),
    () => [hubWithKey(catalog, keyOfName(name)) ?? []].flat(),
    () => alike,
    // Four hex digits could as well be a new project's name: `cafe`, `2027`.
    () => (/^[0-9a-f-]{6,}$/.test(folded) ? allHubs(catalog, ({ id }) => id.startsWith(folded)) : []),
  ]);
}

function hubWithKey(catalog: Catalog, key: string): Entry | undefined {
  const created = catalog.get(uuidFrom(key));
  // The id derives from the key, so a stranger's repository could claim it.
  const isOwn = created && !rootOf(created.key).isRepository;
  return hubsBy(catalog, "key", key)[0] ?? (isOwn ? latestOf(catalog, created) : undefined);
}

function nearHubs(catalog: Catalog, name: string): Entry[] {
  const isTypo = typoTest(name);
  return allHubs(catalog, (hub) => namesOf(hub).some(isTypo));
}

function planNamedHub(catalog: Catalog, name: string): PlannedHub {
  const key = keyOfName(name);
  return planHub(catalog, key, isRepositoryKey(name) ? titleFromKey(key) : name.trim());
}

export function planHub(catalog: Catalog, key: string, title: string): PlannedHub {
  const [type] = hubTypes(catalog);
  if (!type) throw invalid("schema.json has no type with membership_target; leave project out.");
  return {
    fields: { id: uuidFrom(key), title, type, resource: key },
    body: blankHubBody(catalog.schema, type),
  };
}

export function blankHubBody(schema: Schema, type: string): string {
  const { body } = rulesOf(schema, type);
  return body.map((label) => `**${label}:** ${PLACEHOLDER}`).join("\n");
}

function isCurrentName(name: string, current: CurrentProject | undefined): boolean {
  return (
    current !== undefined &&
    [current.name, titleFromKey(current.name)].some(
      (own) => looseName(own) === looseName(name) || own === keyOfName(name),
    )
  );
}

const quote = (name: string) => JSON.stringify(clip(name, 80));

/** The existing hub for this repository or name. */
export function hubForResource(catalog: Catalog, resource: string | undefined): Entry | undefined {
  return resource ? hubWithKey(catalog, keyOfResource(resource)) : undefined;
}
