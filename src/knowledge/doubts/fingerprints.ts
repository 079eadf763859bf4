// The `checked` key: a fingerprint of each entry that an entry relies on, as it was when the entry was written.
import { shortHash } from "../../base/hash.ts";
import { type Entry, fingerprint } from "../../entry/entry.ts";
import { isTentative } from "../../entry/links.ts";
import { weightOf } from "../../entry/schema.ts";
import { type Catalog, isCurrent, latestOf, lineageOf } from "../catalog/index.ts";
import { type LinkSource, resolveLink } from "../link-graph.ts";

interface Dependency {
  id: string;
  weight: number;
  target?: Entry;
}

/** The fingerprint that is recorded for a missing entry or file. */
export const GONE = shortHash("gone");

/** The targets of the links that have a weight, each with its largest. */
export function dependenciesOf(
  catalog: Catalog,
  from: LinkSource & Pick<Entry, "links" | "checked">,
): Dependency[] {
  if (from.links.length === 0) return [];
  const byId = new Map<string, Dependency>();
  for (const link of from.links) {
    const weight = weightOf(catalog.schema, link);
    if (weight === 0) continue;
    const resolved = resolveLink(catalog, from, link);
    if (!resolved && isTentative(link)) continue;
    // A wiki-link resolves to a successor with the same title, but `checked` still refers to the predecessor.
    const earlier = resolved && link.kind === "wiki" ? lineageOf(catalog, resolved) : undefined;
    const target = earlier?.find(({ id }) => recorded(from, id)) ?? resolved;
    const id = target?.id ?? link.target;
    if (weight > (byId.get(id)?.weight ?? 0)) byId.set(id, { id, weight, target });
  }
  return [...byId.values()];
}

/** The entries whose staleness spreads to this one. */
export function reliedOn(catalog: Catalog, entry: Entry): Entry[] {
  return dependenciesOf(catalog, entry).flatMap(({ target }) => (target ? latestOf(catalog, target) : []));
}

// A changed file gets a new `Entry`, so the hash can be cached by object.
const fingerprints = new WeakMap<Entry, string>();

/**
 * A target's fingerprint for `checked`; `head` is the last of its chain. A superseded target gets one from its
 * successor's text, so that a confirmed entry goes stale again when the successor changes.
 */
export function stateOf(target: Entry | undefined, head: Entry | undefined): string {
  if (!head) return GONE;
  let text = fingerprints.get(head);
  if (!text) {
    text = fingerprint(head.body);
    fingerprints.set(head, text);
  }
  if (head.deprecated) return shortHash(`deprecated ${head.id}`);
  return head === target ? text : shortHash(`superseded ${head.id} ${text}`);
}

/**
 * The links' part of `checked` after a write. With `refresh` every target is fingerprinted anew; without, only
 * current targets that have no fingerprint yet.
 */
export function checkedLinks(
  catalog: Catalog,
  entry: LinkSource & Pick<Entry, "links" | "checked">,
  refresh: boolean,
): Record<string, string> {
  return Object.fromEntries(
    dependenciesOf(catalog, refresh ? { ...entry, checked: undefined } : entry).flatMap(({ id, target }) => {
      const kept = refresh ? undefined : recorded(entry, id);
      const state =
        kept ??
        (refresh || (target && isCurrent(catalog, target))
          ? stateOf(target, target && latestOf(catalog, target))
          : undefined);
      return state ? [[id, state]] : [];
    }),
  );
}

export function recorded({ checked }: Pick<Entry, "checked">, name: string): string | undefined {
  const value = checked?.[name];
  // A name such as `constructor` would match an inherited property.
  return typeof value === "string" ? value : undefined;
}
