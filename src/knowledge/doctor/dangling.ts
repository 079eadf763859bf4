import { existsSync } from "node:fs";
import { posix } from "node:path";
import { fold } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { isTentative, type Link, linksOf } from "../../entry/links.ts";
import type { EntryFiles } from "../../store/entry-files.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import type { Catalog } from "../catalog/index.ts";
import { resolveLink } from "../link-graph.ts";

/** Comments that `linksOf` does not know: those that start within a paragraph and outlast it, and other tools'. */
const COMMENT =
  /<!--(?:(?!<!--)[\s\S])*?-->|%%[\s\S]*?%%|\{\/\*(?:(?!\{\/\*)[\s\S])*?\*\/\}|^ {0,3}\[(?:\/\/|comment)\]: .*|#\+BEGIN_COMMENT(?:(?!#\+BEGIN)[\s\S])*?#\+END_COMMENT|\{% comment %\}(?:(?!\{% comment)[\s\S])*?\{% endcomment %\}/gim;
/** Kept as it is, so that a comment's mark in code opens nothing. */
const CODE = /^ {0,3}```[\s\S]*?(?:^ {0,3}```|(?![\s\S]))|`[^`\n]+`/;
const CODE_OR_COMMENT = new RegExp(`(${CODE.source})|${COMMENT.source}`, "gim");
/** What a template fills in later. */
const BLANK = /\{\{.*\}\}|<%.*%>|\$\{.*\}/;

const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Finds the links of an entry that a reader would follow and that lead to no file at all. */
export function danglingFinder(catalog: Catalog, files: EntryFiles, otherKeys: string[]) {
  // A wiki-link may leave out the ending of a note's name.
  const paths = otherKeys.flatMap((key) => [key, key.replace(/\.\w+$/, "")]).map((key) => `/${fold(key)}`);
  const byName = Map.groupBy(paths, nameOf);

  const leadsToFile = (from: Entry, { kind, target }: Link): boolean => {
    if (kind === "id") return false;
    const ending = `/${fold(target).replace(/^(?:\.{0,2}\/)+/, "")}`;
    if (kind === "wiki" && byName.get(nameOf(ending))?.some((path) => path.endsWith(ending))) return true;
    if (kind === "wiki" && !target.includes("/")) return false;
    const [root, path] = [rootOf(from.key), pathInRoot(from.key)];
    const places = [posix.join(posix.dirname(path), target), posix.join(".", target)];
    // Nothing outside a repository is looked at on a stranger's word.
    if (!root.isPrivate && places[0]?.startsWith("../")) return true;
    return places
      .filter((place, i) => i === 0 || !place.startsWith("../"))
      .some((place) => existsSync(files.pathOf(root.keyOf(place))));
  };

  return (entry: Entry): Link[] => {
    const open = entry.links.filter(
      (link) =>
        !isTentative(link) &&
        !resolveLink(catalog, entry, link) &&
        !BLANK.test(link.target) &&
        !leadsToFile(entry, link),
    );
    if (open.length === 0) return [];
    const targetsIn = (text: string) => new Set(linksOf(text).map(({ target }) => target));
    const visible = entry.body.replace(CODE_OR_COMMENT, (_, code?: string) => code ?? " ");
    const commented = targetsIn(entry.body).difference(targetsIn(visible));
    // In a property, as in `director: "[[Ridley Scott]]"`, a name needs no page of its own.
    const text = fold(entry.body);
    return open.filter(
      ({ kind, target }) => !commented.has(target) && (kind !== "wiki" || text.includes(fold(target))),
    );
  };
}
