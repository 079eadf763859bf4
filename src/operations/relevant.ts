import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { LIMITS, tooLarge } from "../base/limits.ts";
import { relevantEntries } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { excerpts, notes, result } from "./outputs.ts";
import { count, flag, list, text } from "./parameters.ts";

export const relevant = defineOperation({
  name: "relevant",
  summary: "Give the entries that are worth showing unasked for a prompt or a file, as hooks need them",
  parameters: () => ({
    prompt: text("What the user typed. It is never logged"),
    resource: text("A file that the agent reads or edits"),
    names: list("With resource, the names in the lines that it works on"),
    only_named: flag(
      "If the file has many entries, only those that have one of the names or bear on the task",
    ),
    task: text("From the latest reply that had one, in the same conversation"),
    shown: list("Whole ids of the entries that the agent has already"),
    only_close: flag("Only entries that very probably bear"),
    tags: list("Only entries with all of these"),
    max_tokens: count(
      { default: 1000, min: 1, max: 100_000 },
      "Later entries are left out to stay within it",
    ),
  }),
  positional: ["prompt"],
  output: () => result({ notes: notes() }, { task: z.string(), covered: z.boolean(), past: excerpts() }),
  examples: ['relevant "the deploy hangs again" --json', "relevant --resource src/db/pool.ts --json"],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    if (Boolean(args.prompt) === Boolean(args.resource))
      throw invalid("relevant is about a prompt or a resource; pass one of the two.");
    if (Buffer.byteLength(args.prompt ?? "") > 4 * LIMITS.queryBytes)
      throw tooLarge("The prompt", "64 KB", "keep its two ends");
    return relevantEntries(knowledge, args, caller);
  },
});
