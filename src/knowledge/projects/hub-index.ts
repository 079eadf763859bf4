import { MultiMap } from "../../base/multimap.ts";
import type { Entry } from "../../entry/entry.ts";
import { looseName } from "../../entry/similar-names.ts";
import { keyOfResource } from "../../git/project-keys.ts";
import { byKey, type Catalog, cachedByRevision, successorOf } from "../catalog/index.ts";

type Lookup = "name" | "key" | "parent";
type HubIndex = { hubs: Entry[] } & Record<Lookup, MultiMap<string, Entry>>;

/** Hubs by loose name, key and parent id. Rebuilt only if a hub's file changed, which gives it a new `Entry`. */
const indexOf = cachedByRevision<HubIndex>((catalog, outdated) => {
  const hubs = hubTypes(catalog).flatMap((type) => catalog.find("type", type));
  if (outdated?.hubs.length === hubs.length && hubs.every((hub, i) => hub === outdated.hubs[i]))
    return outdated;
  const index: HubIndex = { hubs, name: new MultiMap(), key: new MultiMap(), parent: new MultiMap() };
  for (const hub of hubs) {
    for (const name of namesOf(hub)) index.name.add(looseName(name), hub);
    if (hub.resource) index.key.add(keyOfResource(hub.resource), hub);
    for (const id of hub.part_of) index.parent.add(id, hub);
  }
  return index;
});

/** Left out, here and in `allHubs`: superseded hubs, and copies of one hub in several shared repositories. */
export function hubsBy(catalog: Catalog, lookup: Lookup, value: string): Entry[] {
  return active(catalog, indexOf(catalog)[lookup].get(value));
}

export function allHubs(catalog: Catalog, test: (hub: Entry) => boolean = () => true): Entry[] {
  return active(catalog, indexOf(catalog).hubs.filter(test));
}

function active(catalog: Catalog, hubs: Entry[]): Entry[] {
  return hubs.filter((hub) => hub.id === hub.claim && !successorOf(catalog, hub)).sort(byKey);
}

export function hubTypes({ schema }: Catalog): string[] {
  return [...schema.types].filter(([, rules]) => rules.membership_target).map(([name]) => name);
}

export function namesOf(hub: Entry): string[] {
  return [hub.title, ...(hub.aliases ?? [])];
}
