import { fold, words } from "../../base/text.ts";
import type { Hit, OpenIndex, SearchRequest } from "../request.ts";

const LEADING_HITS = 3;
/** Enough to win between near equals, too little to hide a better answer from another project. */
const OWN_PROJECT_BOOST = 1.15;
/** The current project's best hit is never cut if it has this share of the best score. */
const OWN_PROJECT_KEPT_FROM = 0.6;

/** Raises the current project's hits. Each also outranks other projects' entries with the same title. */
export function boostOwnProject<T extends Hit>(
  hits: T[],
  { isPreferred }: SearchRequest,
  { documents }: OpenIndex,
): T[] {
  const titleOf = ({ key }: Hit) => documents.get(key)?.title.toLowerCase();
  return hits.map((hit) => {
    if (!isPreferred?.(hit.key)) return hit;
    const namesakes = hits.filter((other) => titleOf(other) === titleOf(hit) && !isPreferred(other.key));
    return { ...hit, score: OWN_PROJECT_BOOST * Math.max(hit.score, ...namesakes.map(({ score }) => score)) };
  });
}

/** Takes hits sorted by score. If other projects fill the list, the current one's best takes the last place in it. */
export function keepOwnProject<T extends Hit>(hits: T[], { isPreferred, limit }: SearchRequest): T[] {
  const place = hits.findIndex(({ key }) => isPreferred?.(key));
  const [best, own] = [hits[0], hits[place]];
  if (!best || !own || limit === 1 || place < limit || own.score < OWN_PROJECT_KEPT_FROM * best.score)
    return hits;
  return hits.toSpliced(place, 1).toSpliced(limit - 1, 0, own);
}

/** Takes hits sorted by score. Use decides only exact ties: ranking by it buries what is new. */
export async function breakTiesByUse<T extends Hit>(
  hits: T[],
  { limit, usesOf }: SearchRequest,
): Promise<T[]> {
  const hasTie = hits.slice(0, limit).some(({ score }, i) => score === hits[i + 1]?.score);
  if (!hasTie || !usesOf) return hits;
  const uses = await usesOf(hits.map(({ key }) => key));
  return hits.sort((a, b) => b.score - a.score || (uses.get(b.key) ?? 0) - (uses.get(a.key) ?? 0));
}

/** Tests whether a person is typing a hit's title: each typed word starts one of its words. */
export function titleTest(
  { query, isTyping }: SearchRequest,
  { documents }: OpenIndex,
): (hit: Hit) => boolean {
  const typed = isTyping ? words(query) : [];
  return ({ key }) =>
    typed.length > 0 &&
    typed.every((start) => words(documents.get(key)?.title ?? "").some((word) => word.startsWith(start)));
}

/** The title that was typed in full, then those that are being typed, then the rest. */
export function typedTitlesFirst<T extends Hit>(hits: T[], request: SearchRequest, index: OpenIndex): T[] {
  if (!request.isTyping) return hits;
  const [isTyped, typed] = [titleTest(request, index), fold(request.query)];
  const fits = Map.groupBy(hits, (hit) =>
    fold(index.documents.get(hit.key)?.title ?? "") === typed ? "whole" : isTyped(hit) ? "partly" : "not",
  );
  return (["whole", "partly", "not"] as const).flatMap((fit) => fits.get(fit) ?? []);
}

/** The first `limit` hits, each correction moved ahead of what it made stale. With `adds`, also one that was no hit. */
export function correctionsFirst(
  hits: Hit[],
  { limit, accepts, correctionsOf }: SearchRequest,
  adds: boolean,
): Hit[] {
  const ordered: Hit[] = [];
  const visited = new Set<string>();
  const place = ({ key, score, passage }: Hit) => {
    if (visited.has(key)) return;
    visited.add(key);
    const corrections = correctionsOf?.(key) ?? [];
    for (const hit of corrections.length ? hits : [])
      if (corrections.includes(hit.key)) place({ ...hit, score });
    for (const correction of corrections) if (adds && accepts(correction)) place({ key: correction, score });
    ordered.push({ key, score, passage });
  };
  for (const hit of hits) if (ordered.length < limit) place(hit);
  return ordered.slice(0, limit);
}

/**
 * Appends each hit's newer entry if the list lacks it. It goes last, since it may not be a correction. In a full list,
 * only the newer entries of the leading hits displace other hits.
 */
export async function withNewer(hits: Hit[], { limit, accepts, newerOf }: SearchRequest): Promise<Hit[]> {
  const newer = await newerOf?.(hits.map(({ key }) => key));
  const withItsNewer = ({ key }: Hit) => [key, ...[newer?.get(key) ?? []].flat().filter(accepts)];
  const byNeed = [
    ...hits.slice(0, LEADING_HITS).flatMap(withItsNewer),
    ...hits.map(({ key }) => key),
    ...hits.flatMap(withItsNewer),
  ];
  const chosen = [...new Set(byNeed)].slice(0, limit);
  const kept = hits.filter(({ key }) => chosen.includes(key));
  const added = chosen.filter((key) => !kept.some((hit) => hit.key === key));
  return [...kept, ...added.map((key) => ({ key, score: kept.at(-1)?.score ?? 0 }))];
}
