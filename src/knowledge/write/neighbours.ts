import { causeOf, InkwellError, messageOf } from "../../base/errors.ts";
import { round } from "../../base/sparse.ts";
import { clip } from "../../base/text.ts";
import { type Entry, named } from "../../entry/entry.ts";
import type { Probe } from "../../search/engine.ts";
import { isIndexFailure } from "../../search/failures.ts";
import type { Catalog } from "../catalog/index.ts";
import { duplicatesOf, linksToSuggest, type Scored, type Text } from "../similar/index.ts";
import type { WriteContext } from "./context.ts";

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
      if (!isIndexFailure(error)) throw error;
      knowledge.options.log("warn", "The duplicate check failed", causeOf(error));
      transaction.warnings.push(
        `The duplicate check was skipped, so search for a twin later: ${messageOf(error)}`,
      );
      return [];
    });
  if (duplicates.length) throw duplicateError(duplicates.slice(0, 3));
}

export function duplicateError(duplicates: Scored[]): InkwellError {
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

export async function suggestLinks(catalog: Catalog, probe: Probe, written: Entry) {
  const related = await linksToSuggest(catalog, probe, written);
  return related.map(({ entry, score }) => ({ ...named(entry), score: round(score) }));
}
