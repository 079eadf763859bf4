import * as z from "zod/mini";
import { named as idAndTitle } from "../entry/entry.ts";
import { repair as makeRepairs, plannedRepairs } from "../knowledge/doctor/index.ts";
import { shownPathOf } from "../store/root.ts";
import { defineOperation } from "./operation.ts";
import { counts, named, result, strings } from "./outputs.ts";
import { count, list } from "./parameters.ts";

export const repair = defineOperation({
  name: "repair",
  summary: "List doctor's safe repairs, or make the chosen ones",
  parameters: () => ({
    make: list("Their names, from the list. One whose entry has changed since is not made"),
    limit: count({ default: 100, min: 1 }),
  }),
  output: () =>
    result(
      {
        total: z.number(),
        repairs: z.array(z.object({ name: z.string(), ...named(), path: z.string(), kinds: strings() })),
      },
      { fixed: counts() },
    ),
  examples: ["repair", "repair --make 9b1e07c4d2aa"],
  effect: "writes",
  idempotent: true,
  writesWith: (args) => Boolean(args.make),
  hasWritten: ({ fixed = {} }) => Object.keys(fixed).length > 0,
  async run({ make, limit }, { knowledge, caller }) {
    await knowledge.refresh();
    const made = make && (await makeRepairs(knowledge, caller, new Set(make)));
    const left = plannedRepairs(knowledge, caller);
    const repairs = left
      .slice(0, limit)
      .map(({ name, entry, kinds }) => ({ name, ...idAndTitle(entry), path: shownPathOf(entry), kinds }));
    return { total: left.length, repairs, ...made };
  },
});
