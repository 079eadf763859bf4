import * as z from "zod/mini";
import { brief as compose } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { result } from "./outputs.ts";
import { count, forPeople, text } from "./parameters.ts";

export const brief = defineOperation({
  name: "brief",
  summary: "What to know before starting work",
  description: () => "What to know before starting: rules, preferences, decisions and what is stale.",
  parameters: () => ({
    project: forPeople(text("Default: this repository")),
    max_tokens: count({ default: 800, min: 10, max: 8000 }),
  }),
  positional: ["project"],
  output: () =>
    result(
      { text: z.string() },
      { project: z.string(), pinned: z.number(), pending_checks: z.number(), failed_checks: z.number() },
    ),
  examples: ["brief", "brief billing --max-tokens 300"],
  effect: "reads",
  run: (args, { knowledge, caller }) => compose(knowledge, args, caller),
});
