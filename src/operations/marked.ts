import * as z from "zod/mini";
import { sparse } from "../base/sparse.ts";
import { currentHub, projectScope } from "../knowledge/projects/index.ts";
import { rootOf } from "../store/root.ts";
import { defineOperation } from "./operation.ts";
import { result, strings, uncheckedReason } from "./outputs.ts";
import { text } from "./parameters.ts";

export const marked = defineOperation({
  name: "marked",
  summary:
    "Give the ids of this project's entries that are stale or whose code has changed, as hooks need them",
  parameters: () => ({
    cursor: text("From an earlier reply. A server that knows it gives only the entries marked since"),
  }),
  output: () =>
    result(
      { stale: strings(), code_changed: strings() },
      {
        dead_references: z.array(z.object({ id: z.string(), ref: z.string() })),
        cursor: z.string(),
        pending_checks: z.number(),
        unchecked: z.array(uncheckedReason()),
      },
    ),
  examples: ["marked --json"],
  effect: "reads",
  async run({ cursor }, { knowledge, caller }) {
    await knowledge.refresh();
    const { catalog } = knowledge;
    const inScope = projectScope(catalog, currentHub(catalog, caller.project));
    const doubts = await knowledge.doubts.among(inScope, caller, { cursor });
    const ids = { stale: [] as string[], code_changed: [] as string[] };
    for (const entry of doubts.inDoubt) {
      if (doubts.staleOf(entry)) ids.stale.push(entry.id);
      else if (doubts.of(entry, "changed").length > 0) ids.code_changed.push(entry.id);
    }
    // An instruction file is often stale already, and so each of its references counts by itself, whatever the cursor.
    const sources =
      knowledge.memory && (await knowledge.doubts.among(({ key }) => rootOf(key).isReadOnly, caller));
    const dead_references = sources?.inDoubt.flatMap((entry) =>
      sources.of(entry, "gone").map(({ cause }) => ({ id: entry.id, ref: cause.title })),
    );
    const { pending_checks } = doubts.counts;
    return {
      ...ids,
      ...sparse({ dead_references, cursor: doubts.cursor, pending_checks, unchecked: doubts.reasons }),
    };
  },
});
