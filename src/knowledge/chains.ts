import { reachable } from "../base/collections.ts";
import { compareText } from "../base/text.ts";
import { type Entry, validFrom } from "../entry/entry.ts";
import { isFromCheckout } from "../store/checkout-folder.ts";
import { adrPredecessorsOf, adrSuccessorOf } from "./adr-chains.ts";
import type { Catalog } from "./catalog.ts";

// An entry counts as superseded if its successor exists and either file says so: the old one's `superseded_by`,
// or the new one's `supersedes`. So writing the new file completes a supersede, and deleting it undoes one.

export function successorOf(catalog: Catalog, entry: Entry): Entry | undefined {
  const named = catalog.get(entry.superseded_by);
  return named && named !== entry
    ? named
    : (claimedSuccessors(catalog, entry)[0] ?? adrSuccessorOf(catalog, entry));
}

/** A checkout's files may be a stranger's. Only the user's own file can say that one of them replaces it. */
function mayRetire(successor: Entry, old: Entry): boolean {
  return !isFromCheckout(successor.key) || isFromCheckout(old.key);
}

/** More than one means that two people superseded the entry at once. */
export function claimedSuccessors(catalog: Catalog, entry: Entry): Entry[] {
  const found = catalog.find("supersedes", entry.id);
  return found.length
    ? found
        .filter((other) => other !== entry && mayRetire(other, entry))
        .sort((a, b) => compareText(a.id, b.id))
    : found;
}

export function predecessorsOf(catalog: Catalog, entry: Entry): Entry[] {
  const claimed = catalog.get(entry.supersedes);
  const found = new Set([
    claimed && mayRetire(entry, claimed) ? claimed : undefined,
    ...catalog.find("supersededBy", entry.id),
    ...adrPredecessorsOf(catalog, entry),
  ]);
  return [...found].filter((other): other is Entry => other !== undefined && other !== entry);
}

/** The entry and all that it replaced, newest first. */
export function lineageOf(catalog: Catalog, entry: Entry): Entry[] {
  return reachable([entry], (member) => predecessorsOf(catalog, member));
}

/** The last of an entry's chain: itself, unless it is superseded. */
export function latestOf(catalog: Catalog, entry: Entry): Entry {
  if (!successorOf(catalog, entry)) return entry;
  const seen = new Set<Entry>();
  let head = entry;
  for (let next = successorOf(catalog, head); next && !seen.has(next); next = successorOf(catalog, head)) {
    seen.add(head);
    head = next;
  }
  return head;
}

export function isCurrent(catalog: Catalog, entry: Entry): boolean {
  return !entry.deprecated && !entry.isTemplate && !successorOf(catalog, entry);
}

/** The `deprecated` of a private entry whose successor is in a repository. Other branches and folders lack that one. */
export const REPLACED_IN_REPOSITORY = "Replaced by an entry in the repository";

/** A superseded ADR, or an entry that one in a repository replaced, is deprecated only while its successor cannot be found. */
export function deprecationOf(catalog: Catalog, entry: Entry): string | undefined {
  if (entry.deprecated === REPLACED_IN_REPOSITORY && successorOf(catalog, entry)) return undefined;
  return entry.deprecated && adrSuccessorOf(catalog, entry) ? undefined : entry.deprecated;
}

/** Valid from its own `validFrom` until a successor's. A deprecated entry was valid until its `updated`. */
export function wasValidAt(catalog: Catalog, entry: Entry, time: number): boolean {
  if ((validFrom(entry) ?? -Infinity) > time) return false;
  if (deprecationOf(catalog, entry) && (validFrom({ created: entry.updated }) ?? -Infinity) <= time)
    return false;
  const seen = new Set([entry]);
  for (let next = successorOf(catalog, entry); next && !seen.has(next); next = successorOf(catalog, next)) {
    if ((validFrom(next) ?? -Infinity) <= time) return false;
    seen.add(next);
  }
  return true;
}
