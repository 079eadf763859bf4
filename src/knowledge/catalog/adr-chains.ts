import { MultiMap } from "../../base/multimap.ts";
import type { Entry } from "../../entry/entry.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import { byKey, type Catalog, cachedByRevision } from "./catalog.ts";

// ADRs name each other by file or number instead of by id, and either side may say that one superseded the other.

/** A number means a record in the same folder, or else in one next to it, since each folder counts from 1. */
const MOST_STEPS_TO_NUMBER = 2;

export function adrSuccessorOf(catalog: Catalog, entry: Entry): Entry | undefined {
  return entry.adr && chainsOf(catalog).successors.get(entry);
}

export function adrPredecessorsOf(catalog: Catalog, entry: Entry): Entry[] {
  return entry.adr ? chainsOf(catalog).predecessors.get(entry) : [];
}

/** A record's own "superseded by" takes precedence over another record's "supersedes". */
const chainsOf = cachedByRevision((catalog) => {
  const records = catalog
    .find("type", "decision")
    .filter(({ adr }) => adr)
    .sort(byKey);
  const nearest = recordFinder(records);
  const pairs = (side: "supersedes" | "supersededBy") =>
    records.flatMap((from) =>
      (from.adr?.[side] ?? []).flatMap((names) => {
        const named = names.map((name) => nearest(from, name)).find(Boolean);
        return named ? { from, named } : [];
      }),
    );
  const [byOld, byNew] = [pairs("supersededBy"), pairs("supersedes")];
  const successors = new Map<Entry, Entry>();
  const predecessors = new MultiMap<Entry, Entry>();
  for (const { from, named } of byOld) if (!successors.has(from)) successors.set(from, named);
  for (const { from, named } of byNew) {
    if (!successors.has(named)) successors.set(named, from);
    predecessors.add(from, named);
  }
  for (const { from, named } of byOld) predecessors.add(named, from);
  return { successors, predecessors };
});

interface Candidate {
  record: Entry;
  /** The distance in folders from the record that names it. */
  steps: number;
}

const bySteps = (a: Candidate, b: Candidate) => a.steps - b.steps;

/** Finds the record that a name means: the nearest to `from`, unless another is as near. */
function recordFinder(records: Entry[]): (from: Entry, name: string) => Entry | undefined {
  // By folder and name, the two nearest records in it or below it.
  const below = new Map<string, Candidate[]>();
  for (const record of records) {
    for (const [steps, folder] of foldersAbove(record).entries()) {
      for (const name of record.adr?.names ?? []) {
        const place = `${folder}\0${name}`;
        below.set(place, [...(below.get(place) ?? []), { record, steps }].sort(bySteps).slice(0, 2));
      }
    }
  }
  return (from, name) => {
    const candidates = foldersAbove(from)
      .flatMap((folder, up) =>
        (below.get(`${folder}\0${name}`) ?? []).map(({ record, steps }) => ({ record, steps: up + steps })),
      )
      .filter(({ steps }) => !name.startsWith("#") || steps <= MOST_STEPS_TO_NUMBER)
      .sort(bySteps);
    const [first] = candidates;
    const isTied = candidates.some(({ record, steps }) => record !== first?.record && steps === first?.steps);
    return first?.record === from || isTied ? undefined : first?.record;
  };
}

/** Its own folder first, and the top of its root last. */
function foldersAbove({ key }: Entry): string[] {
  const [root, path] = [rootOf(key), pathInRoot(key)];
  const steps = path.split("/");
  return steps.map((_, up) => `${root.name}\0${steps.slice(0, -1 - up).join("/")}`);
}
