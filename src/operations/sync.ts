import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import type { Sync } from "../sync/sync.ts";
import { defineOperation, type Store } from "./operation.ts";
import { result, strings } from "./outputs.ts";
import { choice } from "./parameters.ts";

export const sync = defineOperation({
  name: "sync",
  summary: "Pull and push the entries that are shared through git",
  description: () =>
    "Pull and push shared entries now. A clash leaves a [Sync Conflict] entry: fold it into the original, then forget it.",
  parameters: () => ({ direction: choice(["pull", "push", "both"], "Default both") }),
  positional: ["direction"],
  output: () =>
    result({ pulled: z.number(), pushed: z.number(), conflicts: z.number() }, { warnings: strings() }),
  isSlow: true,
  examples: ["sync --sync-repo ~/team-memory", "sync pull --sync-config sync.json"],
  effect: "writes",
  idempotent: true,
  openWorld: true,
  hasWritten: ({ pulled }) => pulled > 0,
  isOffered: (store) => store.sync !== undefined,
  run: ({ direction = "both" }, store) => syncOf(store).run(direction),
});

export function syncOf(store: Store): Sync {
  if (store.sync) return store.sync;
  throw invalid("Sync is not set up; pass --sync-repo or --sync-config.");
}
