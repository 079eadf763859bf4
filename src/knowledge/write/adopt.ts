// What `init --adopt` moves into the repository.

import { invalid } from "../../base/errors.ts";
import type { Entry } from "../../entry/entry.ts";
import { type Root, rootOf } from "../../store/root.ts";
import { byKey, type Catalog, isCurrent, latestOf, lineageOf, resolveEntry } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, hubsOf, sameHubs } from "../projects/index.ts";
import { isPersonal } from "./destination.ts";
import { moveToShared, obstacleToSharing } from "./move.ts";
import { refuseLooseName } from "./namesake.ts";

/** The private entries that would have gone into the repository had it been there. A chain moves whole or not at all. */
export function entriesToAdopt(knowledge: Knowledge): Entry[] {
  const { catalog } = knowledge;
  const fit = new Set(
    catalog.all().filter((entry) => !whyUnfit(knowledge, entry) && !isPersonal(knowledge, entry)),
  );
  // An entry that stays holds back its chain, and those that link to it by name.
  for (let size = -1; size !== fit.size; ) {
    size = fit.size;
    for (const entry of fit)
      if (obstacleOf(knowledge, entry, fit) || !chainOf(catalog, entry).every((member) => fit.has(member)))
        fit.delete(entry);
  }
  return [...fit].sort(byKey);
}

/** The entries that the user has named, each with the private part of its chain. */
export function namedEntriesToAdopt(knowledge: Knowledge, names: string[], caller: Caller): Entry[] {
  const { catalog } = knowledge;
  for (const name of names) refuseLooseName(catalog, name, caller.project);
  const chains = names.flatMap((name) => chainOf(catalog, resolveEntry(catalog, name)));
  const entries = new Set(chains.filter(({ key }) => !rootOf(key).isRepository));
  for (const entry of entries) {
    const unfit = whyUnfit(knowledge, entry);
    const obstacle = unfit ? `${unfit}; leave it out` : obstacleOf(knowledge, entry, entries);
    if (obstacle) throw invalid(`Nothing was moved, as "${entry.title}" (${entry.id}) ${obstacle}.`);
  }
  return [...entries].sort(byKey);
}

const chainOf = (catalog: Catalog, entry: Entry) => lineageOf(catalog, latestOf(catalog, entry));

const obstacleOf = (knowledge: Knowledge, entry: Entry, companions: Set<Entry>) =>
  obstacleToSharing(knowledge, entry, repositoryRoot(knowledge), companions);

function whyUnfit({ catalog, memory }: Knowledge, entry: Entry): string | undefined {
  if (!rootOf(entry.key).isPrivate) return "is shared already";
  if (catalog.isHub(entry)) return "is a project's hub";
  if (!sameHubs(catalog, entry.part_of, [memory?.hubId ?? ""])) return "is not of this project alone";
  return entry.private ? "is marked private" : undefined;
}

function repositoryRoot({ memory }: Knowledge): Root {
  if (memory) return memory.folder.entriesRoot;
  throw invalid('This checkout has no .inkwell/; run "inkwell init".');
}

/** The project's current entries in the user's own store, except those that were marked private. */
export function unsharedEntries({ catalog, memory }: Knowledge): Entry[] {
  return [...catalog.all()].filter(
    (entry) =>
      rootOf(entry.key).isPrivate &&
      !entry.private &&
      isCurrent(catalog, entry) &&
      hubsOf(catalog, entry).some(({ id }) => id === memory?.hubId),
  );
}

/** One write for each, so that others can get the lock. Running it again finishes what a crash interrupted. */
export async function adoptEntries(knowledge: Knowledge, entries: Entry[], caller: Caller): Promise<void> {
  const ids = new Set(entries.map(({ id }) => id));
  for (const { key } of entries) {
    await knowledge.write(async (transaction) => {
      const entry = knowledge.catalog.byKey.get(key);
      if (entry)
        await moveToShared({ knowledge, transaction, caller }, entry, repositoryRoot(knowledge), ids);
    });
  }
}
