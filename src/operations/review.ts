import * as z from "zod/mini";
import { review as settle, VERDICTS } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { consequences, named, result } from "./outputs.ts";
import { choice, required, text } from "./parameters.ts";
import { entryId } from "./shared-parameters.ts";

export const review = defineOperation({
  name: "review",
  summary: "Confirm or deprecate an entry, or settle two on the same subject",
  description: () =>
    "Settle an entry once you have checked it: confirm that it holds, or deprecate it. For two on one subject: replace retires entry_id in favour of other_id; distinct says that both hold.",
  parameters: () => ({
    entry_id: entryId,
    verdict: required(choice(VERDICTS)),
    other_id: text(),
    reason: text(),
    expected_version: text(),
  }),
  positional: ["entry_id", "verdict", "other_id"],
  output: () => result({ ...named(), action: z.string(), version: z.string() }, consequences()),
  examples: [
    "review 3f6c1a52 confirm",
    'review 3f6c1a52 deprecate --reason "The pooler is gone"',
    "review 3f6c1a52 replace 9b1e07c4",
  ],
  effect: "writes",
  idempotent: true,
  run: (args, { knowledge, caller }) => settle(knowledge, args, caller),
});
