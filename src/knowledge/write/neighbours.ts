import { causeOf, InkwellError, messageOf } from "../../base/errors.ts";
import { round } from "../../base/sparse.ts";
import { clip } from "../../base/text.ts";
import { type Entry, named } from "../../entry/entry.ts";
import type { SearchEngine } from "../../search/engine.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import { linksOut } from "../link-graph.ts";
import { duplicateScore, type Text } from "../similar/index.ts";
import type { WriteContext } from "./context.ts";

export type Probe = Awaited<ReturnType<SearchEngine["probe"]>>;

const SUGGESTIONS = 4;
const SUGGEST_FROM = 0.45;

/** If the search index fails, the write goes ahead with a warning. */
export async function refuseDuplicate(
  { knowledge, transaction }: WriteContext,
  probing: Promise<Probe>,
  draft: Text,
  isPeer: (other: Entry) => boolean,
): Promise<void> {
  const duplicates = await probing
    .then((probe) => duplicatesOf(knowledge.catalog, probe, draft, isPeer))
    .catch((error) => {
      knowledge.options.log("warn", "The duplicate check failed", causeOf(error));
      transaction.warnings.push(
        `The duplicate check was skipped, so search for a twin later: ${messageOf(error)}`,
      );
      return [];
    });
  if (duplicates.length) throw duplicateError(duplicates.sort((a, b) => b.score - a.score).slice(0, 3));
}

async function duplicatesOf(catalog: Catalog, probe: Probe, draft: Text, isPeer: (other: Entry) => boolean) {
  return (await probe.neighbours(catalog.keyTest(isPeer), 5)).flatMap(({ key, similarity }) => {
    const entry = catalog.byKey.get(key);
    const score = entry && duplicateScore(draft, entry, similarity);
    return entry && score ? { entry, score } : [];
  });
}

export function duplicateError(duplicates: { entry: Entry; score: number }[]): InkwellError {
  const candidates = duplicates.map(({ entry, score }) => ({
    ...named(entry),
    type: entry.type,
    similarity: round(score),
    content: clip(entry.body, 2000),
  }));
  const [best] = candidates;
  const message = `Nothing was written: "${clip(best?.title ?? "", 80)}" says nearly the same; pass its id as entry_id to update it (with supersede if the fact has changed), or force if this is another fact.`;
  return new InkwellError("duplicate", message, {
    conflict: true,
    duplicate_of: best?.id,
    similarity: best?.similarity,
    candidates,
  });
}

/** Related entries that the entry does not link to yet. */
export async function suggestLinks(catalog: Catalog, probe: Probe, entry: Entry) {
  const known = new Set([
    entry.id,
    ...entry.part_of,
    ...linksOut(catalog, entry).map((link) => link.entry.id),
  ]);
  const isNew = catalog.keyTest((other) => !known.has(other.id) && isCurrent(catalog, other));
  return (await probe.neighbours(isNew, SUGGESTIONS))
    .flatMap(({ key, keyword, similarity }) => {
      const other = catalog.byKey.get(key);
      const score = Math.min(1, similarity ?? keyword * 1.5);
      return other && score >= SUGGEST_FROM ? { ...named(other), score: round(score) } : [];
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, SUGGESTIONS);
}
