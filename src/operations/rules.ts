import * as z from "zod/mini";
import { rulesFor } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { fields, named, notes, result, strings } from "./outputs.ts";
import { list, text } from "./parameters.ts";

export const rules = defineOperation({
  name: "rules",
  summary: "List the entries that act as rules here: those that are pinned or have commands",
  parameters: () => ({
    entry_ids: list("Whole ids of rules to give with their text"),
    resource: text("A file, to have the text of the pinned rules that apply to it"),
  }),
  output: () =>
    result(
      {
        rules: z.array(fields(named(), { pinned: z.boolean(), commands: strings(), applies_to: strings() })),
      },
      { notes: notes() },
    ),
  examples: ["rules", "rules --resource db/schema.sql --json"],
  effect: "reads",
  run: (args, { knowledge, caller }) => rulesFor(knowledge, args, caller),
});
