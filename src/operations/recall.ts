import * as z from "zod/mini";
import { PAGE_TOKENS, recallShortened } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { described, evidence, fields, marks, named, namedList, origin, result, strings } from "./outputs.ts";
import { count, forPeople, text } from "./parameters.ts";
import { entryId } from "./shared-parameters.ts";

export const recall = defineOperation({
  name: "recall",
  summary: "Read one entry with its links",
  description: () =>
    "Read an entry (by id or title) or a past ref, with links, evidence, changed lines and commits_since. For more, pass next_offset as offset.",
  parameters: () => ({
    entry_id: entryId,
    section: text("A heading, or a path A::B"),
    relations_limit: count({ default: 20, min: 0, max: 100 }),
    hops: forPeople(count({ default: 1, min: 1, max: 2 }, "1 or 2")),
    max_tokens: count({ default: PAGE_TOKENS, min: 2 }),
    offset: count({ default: 0, min: 0 }),
  }),
  positional: ["entry_id"],
  output: () => {
    const relation = fields(
      { type: z.string(), ...named(), edge: z.string(), hops: z.number() },
      { section: z.string(), via: z.string(), repo: z.string(), truncated: z.boolean() },
    );
    const digest = z.record(z.string(), z.object({ count: z.number(), sample: namedList() }));
    const relations = fields(
      { out: z.array(relation), out_total: z.number(), in_total: z.number() },
      { in: z.array(relation), in_digest: digest, hop2_total: z.number(), hop2_truncated: z.boolean() },
    );
    return result(
      {
        ...described(),
        content: z.string(),
        size: z.number(),
        last_modified: z.string(),
        relations,
        resource: z.string(),
        part_of: strings(),
        valid_at: z.string(),
        supersedes: z.string(),
        superseded_by: z.string(),
        version: z.string(),
        path: z.string(),
      },
      {
        relations_truncated: z.boolean(),
        ...origin(),
        applies_to: strings(),
        sections: strings(),
        next_offset: z.number(),
        pasted_data: z.string(),
        ...marks(),
        evidence: evidence(),
        commits_since: strings(),
        pending_checks: z.number(),
        resource_state: z.enum(["changed", "missing"]),
        created: z.string(),
        updated: z.string(),
        source: z.string(),
        aliases: strings(),
        cues: strings(),
        commands: strings(),
        properties: z.record(z.string(), z.union([z.string(), strings()])),
        short_id: z.string(),
        deprecated: z.string(),
        truncated: z.boolean(),
      },
    );
  },
  examples: ["recall 3f6c1a52 --hops 2", 'recall "Release runbook" --section Rollback'],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    const result = await recallShortened(knowledge, args, caller);
    if (args.offset === 0) knowledge.usage.recalled(result.id);
    return result;
  },
});
