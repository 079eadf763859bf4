import { posix } from "node:path";
import { fold } from "../base/text.ts";
import { type Entry, fileStem } from "../entry/entry.ts";
import type { Link } from "../entry/links.ts";
import { pathInRoot, rootOf } from "../store/root.ts";
import {
  byKey,
  type Catalog,
  cachedByRevision,
  lastSegment,
  latestOf,
  leadingTo,
  linkName,
  successorOf,
} from "./catalog/index.ts";
import { ancestryOf, hubsOf } from "./projects/index.ts";

/** A link, and the entry at its other end. */
export interface Relation {
  link: Link;
  entry: Entry;
}

export type LinkSource = Pick<Entry, "key" | "part_of">;

/** The files that a link to their folder leads to. */
const FOLDER_NOTES = ["index.md", "readme.md", "_index.md"];

/** A wiki-link's target: the match in the linking file's own folder if there is one, else `elsewhere`. */
interface Destination {
  byFolder?: Map<string, Entry>;
  elsewhere?: Entry;
  /** The best of the ways in which they match; none if only a folder has the name. */
  way?: number;
}

/** Resolving is costly when many files share a name, as with a README in each folder. */
interface LinkCache {
  destinations: Map<string, Destination>;
  /** By link name, and then by the entry that the links lead to. */
  incoming: Map<string, Map<Entry | undefined, PlacedRelation[]>>;
  outgoing: Map<Entry, Relation[]>;
}

/** With the link's place among those of its file. */
type PlacedRelation = Relation & { place: number };

/** An entry with fewer is quicker to go through again than to keep a record of. */
const MANY_LINKS = 20;

const linkCacheOf = cachedByRevision(
  (): LinkCache => ({ destinations: new Map(), incoming: new Map(), outgoing: new Map() }),
);

/** Links resolve on reading, so one works as soon as its target exists. */
export function resolveLink(catalog: Catalog, from: LinkSource, { kind, target }: Link): Entry | undefined {
  if (kind === "id") return catalog.get(target);
  if (kind === "path") return atPath(catalog, from, target);
  const { byFolder, elsewhere, way = Infinity } = destinationOf(catalog, from, fold(target));
  const named = byFolder?.get(posix.dirname(from.key)) ?? elsewhere;
  const relative = target.includes("/") ? atPath(catalog, from, target) : undefined;
  if (!relative || !named || way === Infinity || !isSameSide(from, named)) return relative ?? named;
  const rank = ranking(catalog, from);
  return rank(relative, RELATIVE_WAY) < rank(named, way) ? relative : named;
}

function destinationOf(catalog: Catalog, from: LinkSource, name: string): Destination {
  const { destinations } = linkCacheOf(catalog);
  const cacheKey = `${name}\0${from.part_of}\0${rootOf(from.key).isInCheckout}`;
  const known = destinations.get(cacheKey);
  if (known) return known;
  const stem = name.replace(/^\/|\.md$/g, "");
  const named = namesakes(catalog, name, stem);
  const isNamed = named.some((found) => found.length);
  const ways = isNamed ? named : FOLDER_NOTES.map((note) => catalog.endingIn(`${stem}/${note}`));
  const destination = {
    ...bestMatch(catalog, from, ownSideFirst(from, ways)),
    ...(!isNamed && { way: undefined }),
  };
  if (new Set(ways.flat()).size > 1) destinations.set(cacheKey, destination);
  return destination;
}

const isSameSide = (a: LinkSource, b: LinkSource) =>
  rootOf(a.key).isInCheckout === rootOf(b.key).isInCheckout;

/** A checkout's files may be a stranger's, and never draw away a link between the user's own. */
function ownSideFirst(from: LinkSource, ways: Entry[][]): Entry[][] {
  const own = ways.map((found) => found.filter((entry) => isSameSide(from, entry)));
  return own.some((found) => found.length) ? own : ways;
}

/** The place among `namesakes` of the file at that path from the linking one, which differs for each. */
const RELATIVE_WAY = 2;

/** The entries that a wiki-link may mean, for each way of matching it, the best way first. */
function namesakes(catalog: Catalog, name: string, stem: string): Entry[][] {
  const titled = catalog.find("title", name);
  return [
    titled.filter((entry) => !isTitledByHeading(entry)),
    catalog.endingIn(`${stem}.md`),
    [],
    titled,
    catalog.find("alias", name),
    catalog.find("firstHeading", name),
  ];
}

/** An import copies a heading into `title`, which must not change where links lead. */
function isTitledByHeading({ titleIsInferred, title, body }: Entry): boolean {
  return titleIsInferred || body.trimStart().startsWith(`# ${title}\n`);
}

/** Relative to the linking file, or else to the top of its folder tree, as Obsidian allows. */
function atPath(catalog: Catalog, from: LinkSource, target: string): Entry | undefined {
  const [root, path] = [rootOf(from.key), pathInRoot(from.key)];
  const files = /\.md$/i.test(target)
    ? [target]
    : [`${target}.md`, ...FOLDER_NOTES.map((note) => `${target}/${note}`)];
  for (const base of target.startsWith("/") ? ["."] : [posix.dirname(path), "."]) {
    for (const file of files) {
      const key = root.keyOf(posix.join(base, file));
      const found = catalog.byKey.get(key) ?? catalog.find("key", fold(key))[0];
      if (found) return found;
    }
  }
  return undefined;
}

/**
 * Ranks entries of one name, lowest for the best, preferring in order: the linking entry's project; not superseded;
 * the earlier way of matching; a parent project, then no project; not deprecated.
 */
function ranking(catalog: Catalog, from: LinkSource): (entry: Entry, way: number) => number {
  const own = hubsOf(catalog, from);
  const above = own.flatMap((hub) => ancestryOf(catalog, hub));
  return (entry, way) => {
    const hubs = hubsOf(catalog, entry);
    const shares = (family: Entry[]) => hubs.some((hub) => family.includes(hub));
    const parts = [
      !shares(own),
      successorOf(catalog, entry) !== undefined,
      way,
      shares(above) ? 0 : hubs.length === 0 ? 1 : 2,
      Boolean(entry.deprecated),
    ];
    return parts.reduce((sum: number, part) => sum * 64 + Number(part), 0);
  };
}

/** Of those that rank best, the one in the same folder is meant, or else the one with the shortest path. */
function bestMatch(catalog: Catalog, from: LinkSource, ways: Entry[][]): Destination {
  const [first, second] = new Set(ways.flat());
  if (!second) return { elsewhere: first, way: ways.findIndex((found) => found.length) };
  const rankOf = ranking(catalog, from);
  const ranked = ways.flatMap((entries, way) =>
    entries.map((entry) => ({ entry, way, rank: rankOf(entry, way) })),
  );
  const best = ranked.reduce((a, b) => (b.rank < a.rank ? b : a));
  const depthOf = ({ key }: Entry) => key.split("/").length;
  const equals = ranked
    .flatMap(({ entry, rank }) => (rank === best.rank ? entry : []))
    .sort((a, b) => depthOf(a) - depthOf(b) || byKey(a, b));
  const byFolder = new Map(equals.toReversed().map((entry) => [posix.dirname(entry.key), entry]));
  return { byFolder, elsewhere: equals[0], way: best.way };
}

export function linksOut(catalog: Catalog, from: Entry): Relation[] {
  const { outgoing } = linkCacheOf(catalog);
  const relations =
    outgoing.get(from) ??
    distinct(
      from.links.flatMap((link) => {
        const entry = resolveLink(catalog, from, link);
        return entry && entry !== from ? { link, entry } : [];
      }),
    );
  if (from.links.length >= MANY_LINKS) outgoing.set(from, relations);
  return relations;
}

/** Links to the entry or to any that it superseded, including links from superseded entries. */
export function linksIn(
  catalog: Catalog,
  to: Entry,
  wanted: (link: Link) => boolean = () => true,
): Relation[] {
  const relations = leadingTo(catalog, to)
    .flatMap((target) => linkNamesFor(target).flatMap((name) => linksNamed(catalog, name).get(target) ?? []))
    .filter(({ link, entry }) => entry !== to && wanted(link))
    .sort((a, b) => byKey(a.entry, b.entry) || a.place - b.place);
  return distinct(relations);
}

/** Every `linkName` that a link to the entry can have. */
export function linkNamesFor({ id, key, title, wholeTitle, firstHeading, aliases }: Entry): string[] {
  const folder = FOLDER_NOTES.includes(fold(posix.basename(key))) ? posix.dirname(key) : undefined;
  const names = [title, wholeTitle, fileStem(key), firstHeading, aliases, folder].flatMap(
    (name) => name ?? [],
  );
  return [...new Set([id, ...names.map(lastSegment)])];
}

function linksNamed(catalog: Catalog, name: string): Map<Entry | undefined, PlacedRelation[]> {
  const { incoming } = linkCacheOf(catalog);
  const known = incoming.get(name);
  if (known) return known;
  const relations = catalog.find("linkName", name).flatMap((entry) => linksByName(entry).get(name) ?? []);
  const byTarget = Map.groupBy(relations, ({ link, entry }) => resolveLink(catalog, entry, link));
  if (relations.length > 1) incoming.set(name, byTarget);
  return byTarget;
}

// A changed file gets a new `Entry`, so this can be cached by object.
const groupedLinks = new WeakMap<Entry, Map<string, PlacedRelation[]>>();

function linksByName(entry: Entry): Map<string, PlacedRelation[]> {
  const byName =
    groupedLinks.get(entry) ??
    Map.groupBy(
      entry.links.map((link, place) => ({ link, entry, place })),
      ({ link }) => linkName(link),
    );
  if (entry.links.length >= MANY_LINKS) groupedLinks.set(entry, byName);
  return byName;
}

/** `linksIn`, without the links from superseded entries. */
export function backLinks(catalog: Catalog, to: Entry): Relation[] {
  return linksIn(catalog, to).filter(({ entry }) => latestOf(catalog, entry) === entry);
}

function distinct(relations: Relation[]): Relation[] {
  if (relations.length < 2) return relations;
  const identity = ({ link, entry }: Relation) => `${entry.id} ${link.type} ${link.edge} ${link.section}`;
  return [...new Map(relations.map((relation) => [identity(relation), relation])).values()];
}
