import { uuidFrom } from "../base/hash.ts";
import type { Entry } from "../entry/entry.ts";
import { parseFile } from "../entry/parse.ts";
import { renderNew } from "../entry/render.ts";
import { rulesOf, type Schema } from "../entry/schema.ts";
import type { Catalog } from "../knowledge/catalog/index.ts";
import { ancestryOf, blankHubBody, hubsOf } from "../knowledge/projects/index.ts";
import { rootOf } from "../store/root.ts";

export const isLocal = ({ key }: Entry) => rootOf(key).isPrivate;

/**
 * Rebuilds an auto-created project hub as it was first written; undefined for any other file. Two people's
 * hubs for one project share no commit, but both started as this, so it serves as their merge base.
 */
export function hubAsCreated(bytes: Buffer, schema: Schema): Buffer | undefined {
  const { id, title, type = "", resource, aliases } = parseFile(bytes).fields;
  if (!rulesOf(schema, type).membership_target || !resource || id !== uuidFrom(resource)) return undefined;
  return renderNew({ id, title: aliases?.[0] ?? title, type, resource }, blankHubBody(schema, type));
}

/** The hubs of these entries, and their ancestors, that are local and so invisible to teammates. */
export function localHubsOf(catalog: Catalog, members: Entry[]): Entry[] {
  const hubs = new Set(members.flatMap((member) => hubsOf(catalog, member)));
  // `part_of` can name an ordinary entry, which must stay private.
  return [...new Set([...hubs].flatMap((hub) => ancestryOf(catalog, hub)))].filter(
    (hub) => catalog.isHub(hub) && isLocal(hub),
  );
}
