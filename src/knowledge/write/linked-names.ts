import { fold } from "../../base/text.ts";
import { describeFile, type EntryData, fileStem } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { renderChange } from "../../entry/render.ts";
import { pathInRoot } from "../../store/root.ts";
import { type Catalog, lastSegment } from "../catalog/index.ts";
import { resolveLink } from "../link-graph.ts";

const namesOf = ({ title, firstHeading, aliases = [] }: EntryData) =>
  [...aliases, title, firstHeading ?? []].flat();

/** An old version of an entry, with an alias for each name of the `later` one that a wiki-link depends on. */
export function withLinkedNames(
  catalog: Catalog,
  { id, key }: { id: string; key: string },
  bytes: Buffer,
  later: EntryData | undefined,
): Buffer {
  const file = parseFile(bytes);
  if (!later || file.problem) return bytes;
  const old = describeFile(file, key);
  const known = new Set([...namesOf(old), fileStem(key)].map(fold));
  const isLinked = (name: string) =>
    catalog
      .find("linkName", lastSegment(name))
      .some(
        (from) =>
          from.id !== id &&
          from.links.some(
            (link) =>
              link.kind === "wiki" &&
              fold(link.target) === fold(name) &&
              (resolveLink(catalog, from, link)?.id ?? id) === id,
          ),
      );
  const needed = [...new Set(namesOf(later))].filter((name) => !known.has(fold(name)) && isLinked(name));
  if (needed.length === 0) return bytes;
  return renderChange(file, pathInRoot(key), { fields: { aliases: [...(old.aliases ?? []), ...needed] } })
    .bytes;
}
