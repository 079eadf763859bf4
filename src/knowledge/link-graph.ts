import { posix } from "node:path";
import { fold } from "../base/text.ts";
import { type Entry, fileStem } from "../entry/entry.ts";
import type { Link } from "../entry/links.ts";
import { joinKey, splitKey } from "../store/entry-files.ts";
import { byKey, type Catalog, lastStep } from "./catalog.ts";
import { headOf, lineageOf, successorOf } from "./chains.ts";
import { ancestryOf, hubsOf } from "./projects.ts";

/** A link, and the entry at its other end. */
export interface Relation {
  link: Link;
  entry: Entry;
}

/** What a link needs to know of the entry that it stands in. */
export type LinkSource = Pick<Entry, "key" | "part_of">;

/** Links resolve on reading, so one works as soon as its target exists. */
export function resolveLink(catalog: Catalog, from: LinkSource, { kind, target }: Link): Entry | undefined {
  if (kind === "id") return catalog.get(target);
  const namesakes = catalog.find("fileName", lastStep(target));
  if (kind === "path") return atPath(namesakes, from, target);
  const name = fold(target);
  const suffix = `/${name.replace(/^\/|\.md$/g, "")}.md`;
  const attempts = [
    () => catalog.find("title", name),
    () =>
      /^\.\.?\//.test(target) ? [] : namesakes.filter((entry) => `/${fold(entry.key)}`.endsWith(suffix)),
    () => [atPath(namesakes, from, `${target.replace(/\.md$/i, "")}.md`) ?? []].flat(),
    () => catalog.find("alias", name),
  ];
  for (const attempt of attempts) {
    const found = attempt();
    if (found.length) return found.length === 1 ? found[0] : nearest(catalog, from, found);
  }
  return undefined;
}

/** Relative to the linking file, or else to the top of its folder tree, as Obsidian allows. */
function atPath(namesakes: Entry[], from: LinkSource, target: string): Entry | undefined {
  const { root, path } = splitKey(from.key);
  for (const base of target.startsWith("/") ? ["."] : [posix.dirname(path), "."]) {
    const key = joinKey(root, posix.join(base, target));
    const found =
      namesakes.find((entry) => entry.key === key) ??
      namesakes.find((entry) => fold(entry.key) === fold(key));
    if (found) return found;
  }
  return undefined;
}

/** Among namesakes: the linking entry's project first, then current entries, its folder, the shortest path. */
function nearest(catalog: Catalog, from: LinkSource, namesakes: Entry[]): Entry | undefined {
  const own = hubsOf(catalog, from);
  const above = own.flatMap((hub) => ancestryOf(catalog, hub));
  const distance = (entry: Entry) => {
    const hubs = hubsOf(catalog, entry);
    const shares = (family: Entry[]) => hubs.some((hub) => family.includes(hub));
    const project = shares(own) ? 0 : shares(above) ? 1 : hubs.length === 0 ? 2 : 3;
    const retired = successorOf(catalog, entry) ? 2 : entry.deprecated ? 1 : 0;
    const elsewhere = Number(posix.dirname(entry.key) !== posix.dirname(from.key));
    return project * 10_000 + retired * 1000 + elsewhere * 100 + entry.key.split("/").length;
  };
  return namesakes.sort((a, b) => distance(a) - distance(b) || byKey(a, b))[0];
}

export function linksOut(catalog: Catalog, from: Entry): Relation[] {
  return distinct(
    from.links.flatMap((link) => {
      const entry = resolveLink(catalog, from, link);
      return entry && entry !== from ? { link, entry } : [];
    }),
  );
}

/** Links to the entry or to any that it superseded. Retired sources are included. */
export function linksIn(catalog: Catalog, to: Entry): Relation[] {
  const lineage = lineageOf(catalog, to);
  const names = lineage.flatMap((entry) => [
    entry.id,
    ...[entry.title, fileStem(entry.key), ...(entry.aliases ?? [])].map(lastStep),
  ]);
  const sources = new Set([...new Set(names)].flatMap((name) => catalog.find("linkName", name)));
  const relations = [...sources].sort(byKey).flatMap((entry) =>
    entry === to
      ? []
      : entry.links
          .filter((link) => names.includes(link.kind === "id" ? link.target : lastStep(link.target)))
          .filter((link) => lineage.includes(resolveLink(catalog, entry, link) as Entry))
          .map((link) => ({ link, entry })),
  );
  return distinct(relations);
}

/** The links to an entry from those that are still the last of their chain. */
export function backLinks(catalog: Catalog, to: Entry): Relation[] {
  return linksIn(catalog, to).filter(({ entry }) => headOf(catalog, entry) === entry);
}

function distinct(relations: Relation[]): Relation[] {
  if (relations.length < 2) return relations;
  const identity = ({ link, entry }: Relation) => `${entry.id} ${link.type} ${link.edge} ${link.section}`;
  return [...new Map(relations.map((relation) => [identity(relation), relation])).values()];
}
