// A link from a shared file to a private entry must not tell the team what that entry is called.

import { invalid } from "../../base/errors.ts";
import { clip, words } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import { type Link, linksOf } from "../../entry/links.ts";
import { textOf } from "../../entry/new-secrets.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import { type Catalog, latestOf, matchEntries } from "../catalog/index.ts";
import { resolveLink } from "../link-graph.ts";

type Linking = Fields & Pick<Entry, "key" | "part_of" | "body">;

const BARE_ADDRESS = /kb:\/\/([\w-]+)/g;

/** Whether a shared entry links to one that teammates do not get. */
export function isPrivateTarget(catalog: Catalog, from: Pick<Entry, "key">, target: Entry): boolean {
  const isPrivate = Boolean(target.private) || (rootOf(target.key).isPrivate && !catalog.isHub(target));
  return isPrivate && !rootOf(from.key).isPrivate;
}

export function remedyForPrivate(target: Entry): string {
  return target.private ? "drop the link" : `share that with "inkwell share ${target.id}", or drop the link`;
}

/** The private entries that a shared file's links name: by title or path, or by id with the title in the text. */
export function privateEntriesNamed(catalog: Catalog, from: Linking, properties: Link[] = []): Entry[] {
  const text = textOf(from);
  const spaced = (name: string) => ` ${words(name).join(" ") || name} `;
  const isInText = ({ title, aliases = [] }: Entry) =>
    [title, ...aliases].some((name) => spaced(text).includes(spaced(name)));
  const addresses = [...text.matchAll(BARE_ADDRESS)].map(
    ([, target = ""]) => ({ kind: "id", target }) as Link,
  );
  const named = [...linksOf(text), ...addresses, ...properties].flatMap((link) => {
    // A link that leads nowhere from a shared file may still spell out a private one's name.
    const target =
      resolveLink(catalog, from, link) ??
      resolveLink(catalog, { ...from, key: pathInRoot(from.key) }, link) ??
      matchEntries(catalog, link.target.replace(/\.md$/i, ""))[0];
    if (!target || target.id === from.id || !isPrivateTarget(catalog, from, target)) return [];
    const latest = latestOf(catalog, target);
    const isKnownToTeam = !isPrivateTarget(catalog, from, latest) && latest.title === target.title;
    return !isKnownToTeam && (link.kind !== "id" || isInText(target)) ? target : [];
  });
  return [...new Set(named)];
}

/** What `old`, the same shared file, already names is allowed, so that it can still be edited. */
export function refusePrivateTitles(catalog: Catalog, draft: Linking, old?: Entry): void {
  if (rootOf(draft.key).isPrivate) return;
  const known = old ? privateEntriesNamed(catalog, old) : [];
  const target = privateEntriesNamed(catalog, draft).find((entry) => !known.includes(entry));
  if (target)
    throw invalid(
      `Nothing was written: this entry is shared, and its link would show the team the title of the private "${clip(target.title, 80)}"; ${remedyForPrivate(target)}.`,
    );
}
