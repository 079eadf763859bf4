import { sparse } from "../../base/sparse.ts";
import { mostlyNotEnglish } from "../../embed/language.ts";
import type { Knowledge } from "../knowledge.ts";

const MULTILINGUAL_ADVICE =
  "Most entries are not in English, and this model knows only English; to search them by meaning, pass a multilingual one: " +
  "--embedding-model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.";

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
      model_error: modelError && `Search is by keyword only until the model can be used: ${modelError}.`,
      model_advice:
        knowledge.options.embedder?.multilingual === false &&
        mostlyNotEnglish([...catalog.all()]) &&
        MULTILINGUAL_ADVICE,
    }),
  };
}
