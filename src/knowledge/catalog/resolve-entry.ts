import { firstNonEmpty } from "../../base/collections.ts";
import { InkwellError, toolError } from "../../base/errors.ts";
import { isUuid } from "../../base/hash.ts";
import { sparse } from "../../base/sparse.ts";
import { clip, editDistance, fold, words } from "../../base/text.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { normaliseId } from "../../entry/fields.ts";
import { pathInRoot, rootOf, sourcePathOf } from "../../store/root.ts";
import { byTitle, type Catalog } from "./catalog.ts";
import { isCurrent, successorOf } from "./chains.ts";

const LISTED = 10;

/** The entries that `reference` names exactly: by id, title, alias or id prefix. */
export function matchEntries(catalog: Catalog, reference: string): Entry[] {
  const id = idIn(reference);
  const exact = catalog.get(id);
  if (exact && (!rootOf(exact.key).isInCheckout || isUuid(id))) return [exact];
  const ways = [
    () => (exact ? [exact] : []),
    ...waysByName(catalog, reference),
    () => [...new Set([id, id.toLowerCase()].flatMap((form) => catalog.withIdPrefix(form)))],
  ];
  // A checkout's files may be a stranger's, and never shadow the user's own.
  const ownOnly = ways.map((way) => () => way().filter(({ key }) => !rootOf(key).isInCheckout));
  return firstNonEmpty([...ownOnly, ...ways]);
}

/** Every entry, in any root, whose title, alias or file name is `reference`. Empty if `reference` is an id. */
export function entriesNamed(catalog: Catalog, reference: string): Entry[] {
  if (catalog.get(idIn(reference))) return [];
  const named = firstNonEmpty(waysByName(catalog, reference));
  const matched = matchEntries(catalog, reference);
  if (named.length) return [...new Set([...named, ...matched])].sort(byTitle);
  return matched.length ? [] : filesNamed(catalog, reference);
}

const idIn = (reference: string) => normaliseId(reference.replace(/^kb:\/\/([^#]+).*/, "$1"));

function waysByName(catalog: Catalog, reference: string): (() => Entry[])[] {
  const name = fold(reference);
  return [
    () => catalog.endingIn(name).filter((entry) => sourcePathOf(entry) === reference),
    () => catalog.find("title", name).filter((entry) => isCurrent(catalog, entry)),
    () => catalog.find("alias", name).filter((entry) => isCurrent(catalog, entry)),
  ];
}

function filesNamed(catalog: Catalog, reference: string): Entry[] {
  const path = `${fold(reference).replace(/^\.?\/|\.md$/g, "")}.md`;
  return firstNonEmpty([
    () => catalog.endingIn(path).filter(({ key }) => fold(key) === path && path.includes("/")),
    () => catalog.endingIn(path),
  ]);
}

/** The one entry that `reference` names, or an error with candidates. File names and paths are tried last. */
export function resolveEntry(catalog: Catalog, reference: string): Entry {
  const found = firstNonEmpty([() => matchEntries(catalog, reference), () => filesNamed(catalog, reference)]);
  if (found[0] && found.length === 1) return found[0];
  const quoted = JSON.stringify(clip(reference, 80));
  if (found.length)
    throw toolError(
      "ambiguous",
      `${found.length} entries match ${quoted}`,
      "pass the id of one of the candidates",
      { candidates: candidatesOf(catalog, found.sort(byTitle)) },
    );
  const near = nearTitles(catalog, reference);
  const remedy = near.length ? "pass the id of one of the candidates" : "use search to find its id";
  const details = { reason: "no_such_entry", ...sparse({ candidates: candidatesOf(catalog, near) }) };
  throw new InkwellError("not_found", `No current entry has the id or title ${quoted}; ${remedy}.`, details);
}

/** Superseded entries are read-only. */
export function refuseSuperseded(catalog: Catalog, entry: Entry): void {
  const successor = successorOf(catalog, entry);
  if (!successor) return;
  const message = `${entry.id} is superseded by ${successor.id} ("${clip(successor.title, 80)}"); use that entry instead.`;
  throw new InkwellError("invalid", message, { superseded_by: successor.id });
}

export function candidatesOf(catalog: Catalog, entries: Entry[]): object[] {
  return entries.slice(0, LISTED).map((entry) => ({
    ...named(entry),
    type: entry.type,
    path: pathInRoot(entry.key),
    project: catalog.get(entry.part_of[0])?.title,
    // Nothing else tells two repositories of one name apart.
    resource: catalog.isHub(entry) ? entry.resource : undefined,
  }));
}

function nearTitles(catalog: Catalog, reference: string): Entry[] {
  const name = fold(clip(reference, 200));
  const wanted = words(name);
  const most = Math.min(3, Math.floor(name.length / 4));
  const isNear = (title: string) =>
    (wanted.length > 0 && wanted.every((word) => title.includes(word))) ||
    editDistance(name, title, most) <= most;
  return [
    ...catalog.all().filter((entry) => !successorOf(catalog, entry) && isNear(entry.title.toLowerCase())),
  ]
    .sort((a, b) => a.title.length - b.title.length || byTitle(a, b))
    .slice(0, 5);
}
