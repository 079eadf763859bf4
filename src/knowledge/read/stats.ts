import { sparse } from "../../base/sparse.ts";
import type { Knowledge } from "../knowledge.ts";

export async function statsOf(knowledge: Knowledge) {
  await knowledge.refresh();
  const { catalog, search } = knowledge;
  await search.update();
  const { model, backend, modelError } = await search.describe();
  const byType = new Map<string, number>();
  let links = 0;
  let bytes = 0;
  for (const entry of catalog.all()) {
    byType.set(entry.type, (byType.get(entry.type) ?? 0) + 1);
    links += entry.links.length;
    bytes += Buffer.byteLength(entry.body);
  }
  return {
    total: catalog.size,
    by_type: Object.fromEntries([...byType].sort()),
    links,
    bytes,
    pending_embeddings: search.pending,
    model,
    backend,
    ...sparse({
      model_error: modelError && `The model cannot be used, so search is by keyword only: ${modelError}`,
    }),
  };
}
