import { statsOf } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { statsOutput } from "./outputs.ts";

export const stats = defineOperation({
  name: "stats",
  summary: "Count entries, links and bytes",
  parameters: () => ({}),
  output: () => statsOutput(),
  examples: ["stats --json"],
  effect: "reads",
  run: (_, { knowledge }) => statsOf(knowledge),
});
