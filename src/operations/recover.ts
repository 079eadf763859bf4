import * as z from "zod/mini";
import { recover as bringBack } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { named, namedList, result } from "./outputs.ts";
import { flag, text } from "./parameters.ts";

export const recover = defineOperation({
  name: "recover",
  summary: "Bring back what git removed from .inkwell/ before it was committed",
  parameters: () => ({
    entry_id: text("Only this entry"),
    discard: flag("It was meant to go: stop reporting it"),
  }),
  positional: ["entry_id"],
  output: () =>
    result({ recovered: z.array(z.object({ ...named(), stored: z.string() })), discarded: namedList() }),
  examples: ["recover", "recover --discard"],
  effect: "writes",
  idempotent: true,
  hasWritten: ({ recovered }) => recovered.length > 0,
  run: (args, { knowledge, caller }) => bringBack(knowledge, args, caller),
});
