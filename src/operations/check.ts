import * as z from "zod/mini";
import { check as run, UNREAD_REASONS } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { codeChanges, fields, named, result, stale, strings, uncheckedReason } from "./outputs.ts";
import { list, text } from "./parameters.ts";

export const check = defineOperation({
  name: "check",
  summary:
    "List the stale entries and broken rules of this checkout, and exit 1 if there are any or some could not be checked",
  parameters: () => ({
    since: text("A branch or commit: only what has broken since this checkout forked from it"),
    entry_ids: list("Check only these entries"),
  }),
  output: () => {
    const origin = { short_id: z.string(), source: z.string(), repo: z.string(), pinned: z.boolean() };
    return result(
      {
        success: z.boolean(),
        checked: z.number(),
        stale: z.array(fields({ ...named(), because: stale().shape.because }, origin)),
        code_changed: z.array(fields({ ...named(), changes: codeChanges() }, origin)),
      },
      {
        broken_rules: z.array(
          fields({ ...named(), because: stale().shape.because, changes: codeChanges() }, origin),
        ),
        damaged: z.array(fields({ path: z.string(), message: z.string() }, { line: z.number() })),
        private: z.array(fields({ path: z.string() }, { id: z.string() })),
        unchecked: z.array(
          fields(
            { ...named(), reason: uncheckedReason() },
            { ...origin, refs: strings(), detail: z.string() },
          ),
        ),
        unread: z.array(z.object({ reason: z.enum(UNREAD_REASONS), message: z.string() })),
        pending_checks: z.number(),
      },
    );
  },
  examples: ["check", "check --since HEAD --json"],
  effect: "reads",
  run: ({ since, entry_ids }, { knowledge, caller }) =>
    run(
      knowledge,
      { since: since || undefined, entry_ids: entry_ids?.length ? entry_ids : undefined },
      caller,
    ),
});
