import { InkwellError } from "../base/errors.ts";
import { isUuid, uuidFrom } from "../base/hash.ts";
import { clip, editDistance, fold, words } from "../base/text.ts";
import type { Entry } from "../entry/entry.ts";
import { type Fields, normaliseId } from "../entry/fields.ts";
import type { CurrentProject } from "./caller.ts";
import { byKey, type Catalog } from "./catalog.ts";
import { headOf, isCurrent, lineageOf, successorOf } from "./chains.ts";
import { remoteKey } from "./repository.ts";
import { candidatesOf } from "./resolve-entry.ts";

/** A hub that the write in hand has to create. Its bytes depend on its key alone, so teammates write the same. */
export interface PlannedHub {
  fields: Fields & { id: string; title: string; type: string };
  body: string;
}

export const PLACEHOLDER = "not recorded yet";

export function allHubs(catalog: Catalog): Entry[] {
  return hubTypes(catalog)
    .flatMap((type) => catalog.find("type", type))
    .filter((hub) => !successorOf(catalog, hub))
    .sort(byKey);
}

function hubTypes({ schema }: Catalog): string[] {
  return [...schema.types].filter(([, rules]) => rules.membership_target).map(([name]) => name);
}

/** The hubs that an entry belongs to; a superseded hub stands for its successor. */
export function hubsOf(catalog: Catalog, { part_of }: Pick<Entry, "part_of">): Entry[] {
  return part_of.flatMap((id) => {
    const hub = catalog.get(id);
    return hub ? headOf(catalog, hub) : [];
  });
}

export function sameHubs(catalog: Catalog, a: string[], b: string[]): boolean {
  const heads = (ids: string[]) => new Set(ids.map((id) => hubsOf(catalog, { part_of: [id] })[0]?.id ?? id));
  return a.length + b.length === 0 || heads(a).symmetricDifference(heads(b)).size === 0;
}

export function membersOf(catalog: Catalog, hub: Entry): Entry[] {
  const members = new Set(lineageOf(catalog, hub).flatMap(({ id }) => catalog.find("partOf", id)));
  return [...members].filter((member) => isCurrent(catalog, member));
}

/** The hub, then its parents, and theirs. */
export function ancestryOf(catalog: Catalog, hub: Entry): Entry[] {
  const ancestry = new Set([hub]);
  for (const child of ancestry) for (const parent of hubsOf(catalog, child)) ancestry.add(parent);
  return [...ancestry];
}

/** Whether an entry belongs to the hub, to one above or below it, or to no project. With no hub, only the last. */
export function projectScope(catalog: Catalog, hub: Entry | undefined): (entry: Entry) => boolean {
  const below = hub ? allHubs(catalog).filter((other) => ancestryOf(catalog, other).includes(hub)) : [];
  const family = [...(hub ? ancestryOf(catalog, hub) : []), ...below];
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
  const hubs = allHubs(catalog);
  return hubWithKey(catalog, hubs, current.name) ?? hubWithKey(catalog, hubs, current.mainCheckout);
}

/** The hub that a filter names; none for the caller's own project before its first write. */
export function resolveProject(catalog: Catalog, name: string, current?: CurrentProject): Entry | undefined {
  const hub = findHub(catalog, name, current);
  if (hub || isCurrentName(name, current)) return hub;
  const near = nearHubs(catalog, name);
  const hubs = near.length ? near : allHubs(catalog);
  const remedy = hubs.length ? "pass one of the candidates" : "there are none yet, so leave project out";
  throw new InkwellError("not_found", `No project is named ${quote(name)}; ${remedy}.`, {
    candidates: candidatesOf(catalog, hubs),
  });
}

/** The hub that a write names, or the plan to create it. */
export function hubForWrite(
  catalog: Catalog,
  name: string,
  current?: CurrentProject,
  force = false,
): Entry | PlannedHub {
  const hub = findHub(catalog, name, current);
  if (hub) return hub;
  if (current?.mainCheckout && isCurrentName(name, current)) return hubOfCaller(catalog, current);
  if (isUuid(name.trim())) {
    throw new InkwellError("not_found", `No project has the id ${name}; pass the project's name instead.`);
  }
  const near = force || isRepositoryKey(name) ? [] : nearHubs(catalog, name);
  if (near.length === 0) return planHub(catalog, name);
  const message = `No project is named ${quote(name)}, but one nearly is; pass one of the candidates, or force to create it.`;
  throw new InkwellError("ambiguous", message, { candidates: candidatesOf(catalog, near) });
}

export function hubOfCaller(catalog: Catalog, current: CurrentProject): Entry | PlannedHub {
  return currentHub(catalog, current) ?? planHub(catalog, current.name, Boolean(current.mainCheckout));
}

function findHub(catalog: Catalog, name: string, current?: CurrentProject): Entry | undefined {
  const found = matchHubs(catalog, name);
  const own = currentHub(catalog, current);
  if (own && (found.includes(own) || (found.length === 0 && isCurrentName(name, current)))) return own;
  if (found.length < 2) return found[0];
  const message = `${found.length} projects are named ${quote(name)}; pass the id of one of the candidates.`;
  throw new InkwellError("ambiguous", message, { candidates: candidatesOf(catalog, found) });
}

/** By id, title, alias or key; then without regard to punctuation; then by id prefix. */
function matchHubs(catalog: Catalog, name: string): Entry[] {
  const byId = catalog.get(normaliseId(name));
  if (byId && catalog.isHub(byId)) return [headOf(catalog, byId)];
  const hubs = allHubs(catalog);
  const keyed = hubWithKey(catalog, hubs, keyOf(name));
  const [folded, loose] = [fold(name), looseName(name)];
  const tests: ((hub: Entry) => unknown)[] = [
    (hub) => fold(hub.title) === folded,
    (hub) => hub.aliases?.some((alias) => fold(alias) === folded),
    (hub) => hub === keyed,
    (hub) => loose && namesOf(hub).some((known) => looseName(known) === loose),
    (hub) => folded.length >= 4 && hub.id.startsWith(folded),
  ];
  return tests.map((test) => hubs.filter(test)).find((found) => found.length) ?? [];
}

function hubWithKey(catalog: Catalog, hubs: Entry[], key: string): Entry | undefined {
  const isKey = (resource = "") =>
    resource.replace(/\/$/, "") === key || (remoteKey(resource) ?? resource.toLowerCase()) === key;
  const created = catalog.get(uuidFrom(key));
  return hubs.find((hub) => isKey(hub.resource)) ?? (created && headOf(catalog, created));
}

/** A slip of the finger. Names that differ in a number or a short word (`api-v2`, `team-b`) are meant to. */
function nearHubs(catalog: Catalog, name: string): Entry[] {
  const marks = (text: string) =>
    `${words(text).filter((word) => word.length <= 2)} ${text.replace(/\D/g, "")}`;
  const loose = looseName(name);
  const most = loose.length >= 10 ? 2 : 1;
  const isNear = (known: string) =>
    marks(known) === marks(name) && editDistance(looseName(known), loose, most) <= most;
  return loose.length < 4 ? [] : allHubs(catalog).filter((hub) => namesOf(hub).some(isNear));
}

function planHub(catalog: Catalog, name: string, isKey = isRepositoryKey(name)): PlannedHub {
  const [type] = hubTypes(catalog);
  if (!type)
    throw new InkwellError("invalid", "schema.json has no type with membership_target; leave project out.");
  const key = isKey ? (remoteKey(name) ?? name) : keyOf(name);
  const labels = catalog.schema.types.get(type)?.body ?? [];
  return {
    fields: { id: uuidFrom(key), title: isKey ? titleFromKey(key) : name.trim(), type, resource: key },
    body: labels.map((label) => `**${label}:** ${PLACEHOLDER}`).join("\n"),
  };
}

function isCurrentName(name: string, current: CurrentProject | undefined): boolean {
  return (
    current !== undefined &&
    [current.name, titleFromKey(current.name)].some((own) => fold(own) === fold(name))
  );
}

const isRepositoryKey = (name: string) =>
  /^(?:\/|[a-z]:\\|[^\s/]+\.[^\s/]+\/\S|\S+:\/\/|\S+@\S+:)/i.test(name);
const keyOf = (name: string) => (isRepositoryKey(name) ? (remoteKey(name) ?? name) : `name:${fold(name)}`);
const looseName = (name: string) => fold(name).replace(/[\s_./-]/g, "");
const namesOf = (hub: Entry) => [hub.title, ...(hub.aliases ?? [])];
const quote = (name: string) => JSON.stringify(clip(name, 80));

export function titleFromKey(key: string): string {
  return (
    key
      .split(/[\\/]/)
      .findLast(Boolean)
      ?.replace(/\.git$/, "") || key
  );
}

/** The hub that already stands for this repository or name. */
export function hubForResource(catalog: Catalog, resource: string | undefined): Entry | undefined {
  return resource ? hubWithKey(catalog, allHubs(catalog), remoteKey(resource) ?? resource) : undefined;
}
