import * as z from "zod/mini";
import { check as run } from "../knowledge/read/check.ts";
import { defineOperation } from "./operation.ts";
import { codeChanges, fields, named, result, stale } from "./outputs.ts";
import { text } from "./parameters.ts";

export const check = defineOperation({
  name: "check",
  summary: "List the stale entries of this checkout, and exit 1 if there are any",
  parameters: () => ({
    since: text("A branch or commit: only what has broken since this checkout forked from it"),
  }),
  output: () =>
    result(
      {
        success: z.boolean(),
        checked: z.number(),
        stale: z.array(
          fields(
            { ...named(), because: stale().shape.because },
            { short_id: z.string(), source: z.string() },
          ),
        ),
        code_changed: z.array(
          fields({ ...named(), changes: codeChanges() }, { short_id: z.string(), source: z.string() }),
        ),
      },
      {
        damaged: z.array(fields({ path: z.string(), message: z.string() }, { line: z.number() })),
        pending_checks: z.number(),
      },
    ),
  examples: ["check", "check --since HEAD --json"],
  effect: "reads",
  run: ({ since }, { knowledge, caller }) => run(knowledge, { since: since || undefined }, caller),
});
