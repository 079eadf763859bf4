// The entries near a text that is being written.

import type { Entry } from "../../entry/entry.ts";
import type { Probe } from "../../search/engine.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import { linksOut } from "../link-graph.ts";
import { tellsOfChange } from "./corrections.ts";
import { duplicateScore, mayBeDuplicate } from "./duplicates.ts";
import { type Candidate, Comparer, type Scored } from "./likeness.ts";
import { Profile, type Text, titleOverlap } from "./profile.ts";
import { CORRECTION, LINKS, linkScore, subjectScore } from "./rules.ts";

const DUPLICATE_CANDIDATES = 5;
/** A score shifts as the store grows, so two entries that are nearly on one subject may come to be so. */
const SCORE_MARGIN = 0.06;
const LIKE_TITLES = 0.5;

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

/** Of the entries that its writer has only just stored, those on the draft's subject that it shows no sign of correcting. */
export function partsBeside(
  catalog: Catalog,
  probe: Probe,
  draft: Text & { type: string },
  earlier: Entry[],
) {
  return probe.read(async (index, vector) => {
    if (tellsOfChange(draft)) return [];
    const profile = (text: Text) => new Profile(text, index.planner.analyser);
    const neighbours = await new Comparer(catalog, index).draftAgainst(probe.text, vector, earlier);
    return neighbours.flatMap((neighbour) => {
      const { entry } = neighbour;
      const score = subjectScore(neighbour, SCORE_MARGIN);
      if (score === 0) return [];
      const saysItAgain =
        (entry.type === draft.type && score >= CORRECTION.inOneGo) ||
        mayBeDuplicate(neighbour) ||
        titleOverlap(profile(draft), profile(entry)) >= LIKE_TITLES;
      return saysItAgain ? [] : entry;
    });
  });
}

/** Closely related entries that the entry does not link to yet, the closest first. */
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
