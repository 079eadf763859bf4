import { sparse } from "../../base/sparse.ts";
import { plural } from "../../base/text.ts";
import type { Knowledge } from "../knowledge.ts";
import { modelAdviceOf } from "./model-advice.ts";
import { groupedByType } from "./type-groups.ts";

const LISTED = 5;

/** Why some entries, or all, cannot be found by meaning. */
export function modelErrorOf({ search }: Knowledge): string | undefined {
  const { modelFailure, refused } = search;
  if (modelFailure) return `Search is by keyword only until the model can be used: ${modelFailure}.`;
  if (refused.length === 0) return undefined;
  const keys = refused.slice(0, LISTED).map(({ key }) => key);
  return `The model refused text of ${plural(refused.length, "entry", "entries")} (${keys.join(", ")}), which only keywords will find; change the text, then run rebuild. ${refused[0]?.reason.replace(/; check .*/, "")}.`;
}

export async function statsOf(knowledge: Knowledge) {
  await knowledge.refresh();
  const { catalog, search } = knowledge;
  const { model, backend } = await search.describe();
  const byType = groupedByType(catalog.schema, [...catalog.all()]);
  let links = 0;
  let bytes = 0;
  for (const entry of catalog.all()) {
    links += entry.links.length;
    bytes += Buffer.byteLength(entry.body);
  }
  return {
    total: catalog.size,
    by_type: Object.fromEntries([...byType].map(([type, { length }]) => [type, length] as const).sort()),
    links,
    bytes,
    pending_embeddings: search.pending,
    model,
    backend,
    ...sparse({
      model_error: modelErrorOf(knowledge),
      model_advice: await modelAdviceOf(knowledge),
    }),
  };
}
