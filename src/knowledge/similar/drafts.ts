// The entries near a text that is being written.

import type { Entry } from "../../entry/entry.ts";
import type { Probe } from "../../search/engine.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import { linksOut } from "../link-graph.ts";
import { duplicateScore } from "./duplicates.ts";
import { type Candidate, Comparer, type Scored } from "./likeness.ts";
import { Profile, type Text } from "./profile.ts";
import { LINKS, linkScore } from "./rules.ts";

const DUPLICATE_CANDIDATES = 5;

/** The entries that pass the test and say nearly the same as the draft, the closest first. */
export function duplicatesOf(catalog: Catalog, probe: Probe, draft: Text, test: (other: Entry) => boolean) {
  return probe.read(async (index, vector) => {
    const { analyser } = index.planner;
    const query = { vector, accepts: catalog.keyTest(test), limit: DUPLICATE_CANDIDATES };
    const own = new Profile(draft, analyser);
    return ranked(await new Comparer(catalog, index).candidatesFor(probe.text, query), ({ entry, meaning }) =>
      duplicateScore(own, new Profile(entry, analyser), meaning),
    );
  });
}

/** Related entries that the entry does not link to yet, the closest first. */
export function linksToSuggest(catalog: Catalog, probe: Probe, entry: Entry) {
  const known = new Set([
    entry.id,
    ...entry.part_of,
    ...linksOut(catalog, entry).map((link) => link.entry.id),
  ]);
  const accepts = catalog.keyTest((other) => !known.has(other.id) && isCurrent(catalog, other));
  return probe.read(async (index, vector) => {
    const query = { vector, accepts, limit: LINKS.most };
    const comparer = new Comparer(catalog, index);
    const candidates = await comparer.candidatesFor(probe.text, query);
    // Words count only where there is no vector, and take longer to compare.
    const needsWords = candidates.some(({ meaning }) => meaning === undefined);
    return ranked(
      needsWords ? await comparer.measured(probe.text, candidates, query) : candidates,
      linkScore,
    ).slice(0, LINKS.most);
  });
}

function ranked(neighbours: Candidate[], scoreOf: (neighbour: Candidate) => number | undefined): Scored[] {
  return neighbours
    .map((neighbour) => ({ entry: neighbour.entry, score: scoreOf(neighbour) ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}
