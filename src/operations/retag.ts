import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { retag as rename } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { result, strings } from "./outputs.ts";
import { required, text } from "./parameters.ts";

export const retag = defineOperation({
  name: "retag",
  summary: "Rename or merge a tag in every entry",
  parameters: () => ({
    from: required(text("The tag to replace")),
    to: text('The new tag; "" removes the old one'),
  }),
  positional: ["from", "to"],
  output: () => result({ from: z.string(), to: z.string(), changed: z.number() }, { skipped: strings() }),
  isSlow: true,
  examples: ["retag pg postgres"],
  effect: "writes",
  idempotent: true,
  hasWritten: ({ changed }) => changed > 0,
  run({ from, to }, { knowledge, caller, progress }) {
    if (to === undefined) throw invalid('retag needs to; pass the new tag, or "" to remove the old one.');
    return rename(knowledge, { from, to }, caller, progress);
  },
});
