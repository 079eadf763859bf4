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

/** The files that a link to their folder leads to. */
const FOLDER_NOTES = ["index.md", "readme.md"];

/** Links resolve on reading, so one works as soon as its target exists. */
export function resolveLink(catalog: Catalog, from: LinkSource, { kind, target }: Link): Entry | undefined {
  if (kind === "id") return catalog.get(target);
  if (kind === "path") return atPath(catalog, from, target);
  const name = fold(target);
  const stem = name.replace(/^\/|\.md$/g, "");
  const endingIn = (path: string) =>
    catalog.find("fileName", lastStep(path)).filter((entry) => `/${fold(entry.key)}`.endsWith(`/${path}`));
  const ways = [
    catalog.find("title", name),
    endingIn(`${stem}.md`),
    target.includes("/") ? [atPath(catalog, from, target) ?? []].flat() : [],
    catalog.find("alias", name),
  ];
  if (ways.every((found) => found.length === 0))
    ways.push(...FOLDER_NOTES.map((note) => endingIn(`${stem}/${note}`)));
  const [first, ...others] = new Set(ways.flat());
  return others.length ? nearest(catalog, from, ways) : first;
}

/** Relative to the linking file, or else to the top of its folder tree, as Obsidian allows. */
function atPath(catalog: Catalog, from: LinkSource, target: string): Entry | undefined {
  const { root, path } = splitKey(from.key);
  const files = /\.md$/i.test(target)
    ? [target]
    : [`${target}.md`, ...FOLDER_NOTES.map((note) => `${target}/${note}`)];
  for (const base of target.startsWith("/") ? ["."] : [posix.dirname(path), "."]) {
    for (const file of files) {
      const key = joinKey(root, posix.join(base, file));
      const found =
        catalog.byKey.get(key) ??
        catalog.find("fileName", lastStep(file)).find((entry) => fold(entry.key) === fold(key));
      if (found) return found;
    }
  }
  return undefined;
}

/**
 * Among namesakes: the linking entry's project; what is not superseded; the earlier of `ways`; the
 * projects above, then none; what is not deprecated; the same folder; the shortest path.
 */
function nearest(catalog: Catalog, from: LinkSource, ways: Entry[][]): Entry | undefined {
  const own = hubsOf(catalog, from);
  const above = own.flatMap((hub) => ancestryOf(catalog, hub));
  const folder = posix.dirname(from.key);
  const ranked = ways.flatMap((entries, way) =>
    entries.map((entry) => {
      const hubs = hubsOf(catalog, entry);
      const shares = (family: Entry[]) => hubs.some((hub) => family.includes(hub));
      const rank = [
        !shares(own),
        successorOf(catalog, entry) !== undefined,
        way,
        shares(above) ? 0 : hubs.length === 0 ? 1 : 2,
        Boolean(entry.deprecated),
        posix.dirname(entry.key) !== folder,
        entry.key.split("/").length,
      ];
      return { entry, rank: rank.reduce((sum: number, part) => sum * 64 + Number(part), 0) };
    }),
  );
  return ranked.sort((a, b) => a.rank - b.rank || byKey(a.entry, b.entry))[0]?.entry;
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
export function linksIn(
  catalog: Catalog,
  to: Entry,
  wanted: (link: Link) => boolean = () => true,
): Relation[] {
  const lineage = lineageOf(catalog, to);
  const names = lineage.flatMap((entry) => [
    entry.id,
    ...[entry.title, fileStem(entry.key), ...(entry.aliases ?? [])].map(lastStep),
    ...(FOLDER_NOTES.includes(fold(posix.basename(entry.key))) ? [lastStep(posix.dirname(entry.key))] : []),
  ]);
  const sources = new Set([...new Set(names)].flatMap((name) => catalog.find("linkName", name)));
  const relations = [...sources]
    .filter(({ links }) => links.some(wanted))
    .sort(byKey)
    .flatMap((entry) =>
      entry === to
        ? []
        : entry.links
            .filter(
              (link) =>
                wanted(link) && names.includes(link.kind === "id" ? link.target : lastStep(link.target)),
            )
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
