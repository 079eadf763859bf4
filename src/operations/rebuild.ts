import * as z from "zod/mini";
import { sparse } from "../base/sparse.ts";
import { isCurrent } from "../knowledge/catalog/index.ts";
import { schemaFindings } from "../knowledge/doctor/index.ts";
import { modelErrorOf } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { counts, result } from "./outputs.ts";

export const rebuild = defineOperation({
  name: "rebuild",
  summary: "Read every file again, and make the missing vectors",
  description: () => "Read every file again. Rarely needed.",
  parameters: () => ({}),
  output: () =>
    result(
      { success: z.boolean(), entries_indexed: z.number() },
      { schema_warnings: counts(), pending_embeddings: z.number(), model_error: z.string() },
    ),
  isSlow: true,
  examples: ["rebuild"],
  effect: "writes",
  hasWritten: () => false,
  idempotent: true,
  async run(_, { knowledge, progress }) {
    const { catalog, search } = knowledge;
    progress?.("Reading", 0, catalog.size);
    await knowledge.rescan(true, progress);
    await search.embedAll(progress);
    // A server goes on in the background.
    await (knowledge.options.longLived
      ? knowledge.pairs.index.open()
      : knowledge.pairs.index.finish(progress));
    await knowledge.save(true);
    const warnings: Record<string, number> = {};
    for (const entry of catalog.all().filter((candidate) => isCurrent(catalog, candidate))) {
      for (const [kind] of schemaFindings(catalog, entry)) warnings[kind] = (warnings[kind] ?? 0) + 1;
    }
    const isStuck = search.refused.length > 0 || (search.pending > 0 && search.modelFailure);
    return {
      success: !isStuck,
      entries_indexed: catalog.size,
      ...sparse({
        schema_warnings: Object.keys(warnings).length > 0 && warnings,
        pending_embeddings: search.pending,
        model_error: modelErrorOf(knowledge),
      }),
    };
  },
});
