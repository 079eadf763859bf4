import { statsOf } from "../knowledge/read/stats.ts";
import { defineOperation } from "./operation.ts";

export const stats = defineOperation({
  name: "stats",
  summary: "Count entries, links and bytes",
  parameters: () => ({}),
  returns: "{total, by_type, links, bytes, pending_embeddings, model, backend}",
  examples: ["stats --json"],
  effect: "reads",
  run: (_, { knowledge }) => statsOf(knowledge),
});
