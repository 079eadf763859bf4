import * as z from "zod/mini";
import { defineOperation } from "./operation.ts";
import { result } from "./outputs.ts";
import { flag, list, required } from "./parameters.ts";

export const delivered = defineOperation({
  name: "delivered",
  summary: "Count entries as used, because a hook gave them to an agent",
  parameters: () => ({
    entry_ids: required(list("Whole ids; unknown ones are left out")),
    refused: flag("They were the reason for refusing a call"),
  }),
  positional: ["entry_ids"],
  output: () => result({ counted: z.number() }),
  examples: ["delivered 3f6c1a52-8d0e-4b7a-9c21-5e4f7a90b1d3"],
  effect: "reads",
  idempotent: false,
  async run({ entry_ids, refused }, { knowledge }) {
    await knowledge.refresh();
    const known = [...new Set(entry_ids)].filter((id) => knowledge.catalog.get(id));
    knowledge.usage.delivered(known, { by: "hook", refused });
    return { counted: known.length };
  },
});
