import { statsOf } from "../knowledge/read/stats.ts";
import { defineOperation } from "./operation.ts";

export const stats = defineOperation({
  name: "stats",
  summary: "Count entries, links and bytes",
  parameters: () => ({}),
  examples: ["stats --json"],
  effect: "reads",
  run: (_, { knowledge }) => statsOf(knowledge),
});
