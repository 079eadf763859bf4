import { forget as remove } from "../knowledge/write/forget.ts";
import { defineOperation } from "./operation.ts";
import { flag } from "./parameters.ts";
import { entryId } from "./shared-parameters.ts";

export const forget = defineOperation({
  name: "forget",
  summary: "Delete an entry",
  description: () =>
    "Delete an entry; history can restore it. For a fact that was once true, prefer supersede or deprecate.",
  parameters: () => ({
    entry_id: entryId,
    purge: flag("Erase it from history, index and logs too; cannot be undone"),
  }),
  positional: ["entry_id"],
  returns: "{success, id, warning, incoming, now_stale}",
  examples: ["forget 3f6c1a52", "forget 3f6c1a52 --purge"],
  effect: "destroys",
  idempotent: true,
  run: (args, { knowledge, caller }) => remove(knowledge, args, caller),
});
