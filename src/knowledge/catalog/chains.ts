import { reachable } from "../../base/collections.ts";
import { compareText } from "../../base/text.ts";
import { isBareDate, parseTime } from "../../base/time.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { adrPredecessorsOf, adrSuccessorOf } from "./adr-chains.ts";
import { byKey, type Catalog, cachedByRevision } from "./catalog.ts";

// An entry counts as superseded if its successor exists and either file says so: the old one's `superseded_by`,
// or the new one's `supersedes`. So writing the new file completes a supersede, and deleting it undoes one.

/** What follows an entry in its chain. */
interface Succession {
  successor?: Entry;
  latest: Entry;
  /** The earliest start among the later entries of its chain. */
  validUntil: Start;
}

/** When something became true: at a `time`, or on a `day`, which begins by the reader's clock. */
interface Start {
  time: number;
  day: number;
}

const NEVER = { time: Infinity, day: Infinity };

function startOf({ valid_at, created }: Pick<Entry, "valid_at" | "created">): Start {
  const written = parseTime(valid_at) === undefined ? created : valid_at;
  return { ...NEVER, [isBareDate(written) ? "day" : "time"]: parseTime(written) ?? -Infinity };
}

/** A chain can be thousands of files long, so each is followed once. */
const knownOf = cachedByRevision(() => ({
  successions: new Map<Entry, Succession>(),
  claims: new Map<Entry, Entry[]>(),
}));

export function successorOf(catalog: Catalog, entry: Entry): Entry | undefined {
  return successionOf(catalog, entry)?.successor;
}

/** The last of an entry's chain: itself, unless it is superseded. */
export function latestOf(catalog: Catalog, entry: Entry): Entry {
  return successionOf(catalog, entry)?.latest ?? entry;
}

function successionOf(catalog: Catalog, entry: Entry): Succession | undefined {
  const { successions } = knownOf(catalog);
  if (successions.has(entry) || !statedSuccessorOf(catalog, entry)) return successions.get(entry);
  const steps = new Map<Entry, Entry>();
  let at = entry;
  while (!successions.has(at) && !steps.has(at)) {
    const next = statedSuccessorOf(catalog, at);
    if (!next) break;
    steps.set(at, next);
    at = next;
  }
  if (steps.has(at)) {
    // Entries that supersede each other in a ring would all vanish, so the newest of them stays current.
    const walked = [...steps.keys()];
    const latest = walked
      .slice(walked.indexOf(at))
      .reduce((a, b) => ((dateOf(a) - dateOf(b) || byKey(a, b)) > 0 ? a : b));
    successions.set(latest, { latest, validUntil: NEVER });
    return successionOf(catalog, entry);
  }
  for (const [old, successor] of [...steps].reverse()) {
    const { latest = successor, validUntil = NEVER } = successions.get(successor) ?? {};
    const { time, day } = startOf(successor);
    successions.set(old, {
      successor,
      latest,
      validUntil: { time: Math.min(validUntil.time, time), day: Math.min(validUntil.day, day) },
    });
  }
  return successions.get(entry);
}

function statedSuccessorOf(catalog: Catalog, entry: Entry): Entry | undefined {
  const named = catalog.get(entry.superseded_by);
  return named && named !== entry && !(catalog.isHub(named) && isStrangersNote(catalog, entry))
    ? named
    : (claimedSuccessors(catalog, entry)[0] ?? adrSuccessorOf(catalog, entry));
}

/**
 * A checkout's files are untrusted: they may supersede each other, but not a hub or one of the user's entries. A
 * checkout's hub is exempt, because Inkwell sets its chain links and ignores those in its file.
 */
function isStrangersNote(catalog: Catalog, entry: Entry): boolean {
  return rootOf(entry.key).isInCheckout && !catalog.isHub(entry);
}

/** Whether `entry`'s file is trusted to name `other` as its predecessor or successor. */
function mayName(catalog: Catalog, entry: Entry, other: Entry): boolean {
  return (
    !rootOf(entry.key).isInCheckout || (isStrangersNote(catalog, entry) && isStrangersNote(catalog, other))
  );
}

/** More than one means that two people superseded the entry at once. */
export function claimedSuccessors(catalog: Catalog, entry: Entry): readonly Entry[] {
  const { claims } = knownOf(catalog);
  const known = claims.get(entry);
  if (known) return known;
  const found = catalog.find("supersedes", entry.id);
  if (found.length === 0) return found;
  const successors = found
    .filter((other) => other !== entry && mayName(catalog, other, entry))
    .sort((a, b) => compareText(a.id, b.id));
  claims.set(entry, successors);
  return successors;
}

export function predecessorsOf(catalog: Catalog, entry: Entry): Entry[] {
  const claimed = catalog.get(entry.supersedes);
  const found = new Set([
    claimed && mayName(catalog, entry, claimed) ? claimed : undefined,
    ...catalog
      .find("supersededBy", entry.id)
      .filter((old) => catalog.isHub(old) || mayName(catalog, old, entry)),
    ...adrPredecessorsOf(catalog, entry),
  ]);
  return [...found].filter((other): other is Entry => other !== undefined && other !== entry);
}

/** The entry and all that it replaced, newest first. */
export function lineageOf(catalog: Catalog, entry: Entry): Entry[] {
  return reachable([entry], (member) => predecessorsOf(catalog, member));
}

/** The entry and its predecessors, without those whose successor is on another branch of a forked chain. */
export function leadingTo(catalog: Catalog, entry: Entry): Entry[] {
  return reachable([entry], (member) =>
    predecessorsOf(catalog, member).filter((old) => successorOf(catalog, old) === member),
  );
}

export function isCurrent(catalog: Catalog, entry: Entry): boolean {
  return !entry.deprecated && !entry.isTemplate && !successorOf(catalog, entry);
}

/** A superseded ADR, or an entry that one in a repository replaced, is deprecated only while its successor cannot be found. */
export function deprecationOf(catalog: Catalog, entry: Entry): string | undefined {
  if (entry.deprecationCode === "replaced_in_repository" && successorOf(catalog, entry)) return undefined;
  return entry.deprecated && adrSuccessorOf(catalog, entry) ? undefined : entry.deprecated;
}

/**
 * Valid from its own start until a successor's. A deprecated entry was valid until its `updated`. `clock` is the
 * `time` as the reader's clock shows it.
 */
export function wasValidAt(catalog: Catalog, entry: Entry, time: number, clock = time): boolean {
  const hasBegun = (start: Start) => start.time <= time || start.day <= clock;
  if (deprecationOf(catalog, entry) && hasBegun(startOf({ created: entry.updated }))) return false;
  return hasBegun(startOf(entry)) && !hasBegun(successionOf(catalog, entry)?.validUntil ?? NEVER);
}
