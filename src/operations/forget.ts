import * as z from "zod/mini";
import { forget as remove } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { namedList, result } from "./outputs.ts";
import { flag, forPeople, text } from "./parameters.ts";
import { entryId } from "./shared-parameters.ts";

export const forget = defineOperation({
  name: "forget",
  summary: "Delete an entry",
  description: () =>
    "Delete an entry; history can restore it, unless you purge. For what was once true, prefer supersede or deprecate.",
  parameters: () => ({
    entry_id: entryId,
    purge: forPeople(flag("Erase it from history, index and logs too; cannot be undone")),
    expected_version: text(),
  }),
  positional: ["entry_id"],
  output: () =>
    result({ success: z.boolean(), id: z.string() }, { incoming: namedList(), now_stale: namedList() }),
  examples: ["forget 3f6c1a52", "forget 3f6c1a52 --purge"],
  effect: "destroys",
  idempotent: true,
  run: (args, { knowledge, caller }) => remove(knowledge, args, caller),
});
