import * as z from "zod/mini";
import { share as moveToTeam } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { result, strings, written } from "./outputs.ts";
import { entryId, expectedVersion } from "./shared-parameters.ts";

export const share = defineOperation({
  name: "share",
  summary: "Move an entry from your own store to the repository, or to its sync route",
  parameters: () => ({ entry_id: entryId, expected_version: expectedVersion }),
  positional: ["entry_id"],
  output: () =>
    result(written(), { project: z.string(), scope: z.string(), stored: z.string(), warnings: strings() }),
  examples: ["share 3f6c1a52"],
  effect: "writes",
  idempotent: true,
  run: (args, { knowledge, caller }) => moveToTeam(knowledge, args, caller),
});
