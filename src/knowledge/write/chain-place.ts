import { reachable } from "../../base/collections.ts";
import type { DeprecationCode } from "../../entry/deprecation.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import { parseFile } from "../../entry/parse.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, lineageOf, successorOf } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";

export type ChainLinks = Pick<Fields, "supersedes" | "superseded_by">;

export function hasLinks(fields: Fields, links: ChainLinks): boolean {
  return Object.entries(links).every(([link, id]) => (fields[link as keyof ChainLinks] ?? "") === id);
}

/** The fields that set these links. If the successor is in a repository, which other branches lack, it is deprecated too. */
export function fieldsForLinks(
  catalog: Catalog,
  entry: Entry,
  links: ChainLinks,
  successorKey = catalog.get(links.superseded_by)?.key ?? "",
): Fields {
  const hasOwnReason = entry.deprecated && entry.deprecationCode !== "replaced_in_repository";
  if (links.superseded_by === undefined || hasOwnReason) return links;
  if (rootOf(successorKey).isRepository && !rootOf(entry.key).isRepository)
    return { ...links, deprecated: "replaced_in_repository" satisfies DeprecationCode };
  return entry.deprecated ? { ...links, deprecated: "" } : links;
}

// A superseded entry is not edited, so its links are in its first copy and its last few.
const NEWEST_COPIES = 20;

/** The neighbours of a restored entry in its supersede chain: the nearest surviving entries on either side. */
export function placeInChain(knowledge: Knowledge, id: string): { earlier?: Entry; later?: Entry } {
  const { catalog } = knowledge;
  const living = (ids: string[]) => ids.flatMap((member) => catalog.get(member) ?? []);
  const before = followChain(knowledge, [id], "supersedes");
  const earlier = living(before).find((entry) => !before.includes(successorOf(catalog, entry)?.id ?? ""));
  if (earlier) return { earlier, later: successorOf(catalog, earlier) };
  const [descendant] = living(followChain(knowledge, before, "superseded_by"));
  return { later: descendant && lineageOf(catalog, descendant).at(-1) };
}

/** The entries that became current again when `id` was forgotten, and have not changed since. */
export function releasedBy({ catalog, history }: Knowledge, id: string): Entry[] {
  const released: Entry[] = [];
  for (const change of history.changes()) {
    if (change.id === id && change.action === "deleted") return released;
    const entry = change.action === "relinked" ? catalog.get(change.id) : undefined;
    const before = entry?.version === change.version && history.copyOf(change.id, change.previous ?? "");
    if (
      entry &&
      before &&
      !successorOf(catalog, entry) &&
      parseFile(before.read()).fields.superseded_by === id
    )
      released.push(entry);
  }
  return [];
}

/** The ids reachable by `link`. Old versions count too, since forgetting an entry relinks its neighbours. */
function followChain({ catalog, history }: Knowledge, from: string[], link: keyof ChainLinks): string[] {
  return reachable(from, (id) => {
    const copies = history.versions(id).filter((_, i, all) => i < NEWEST_COPIES || i === all.length - 1);
    const versions = [catalog.get(id), ...copies.map(({ read }) => parseFile(read()).fields)];
    const pointingBack = catalog.find(link === "supersedes" ? "supersededBy" : "supersedes", id);
    return [...versions.flatMap((fields) => fields?.[link] || []), ...pointingBack.map((other) => other.id)];
  });
}
