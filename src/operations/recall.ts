import { PAGE_TOKENS, recall as read } from "../knowledge/read/recall.ts";
import { defineOperation } from "./operation.ts";
import { count, text } from "./parameters.ts";
import { entryId } from "./shared-parameters.ts";

export const recall = defineOperation({
  name: "recall",
  summary: "Read one entry with its links",
  description: () =>
    "Read one entry, its links in both directions and, if it is stale, what changed. A hub gives a digest of its members. A long entry comes in pages: pass next_offset as offset.",
  parameters: () => ({
    entry_id: entryId,
    section: text("A heading, or a path A::B"),
    relations_limit: count({ default: 20, min: 0, max: 100 }),
    hops: count({ default: 1, min: 1, max: 2 }, "1 or 2"),
    max_tokens: count({ default: PAGE_TOKENS, min: 2 }),
    offset: count({ default: 0, min: 0 }),
  }),
  positional: ["entry_id"],
  returns:
    "{id, title, tags, type, content, size, last_modified, relations, relations_truncated, resource, part_of, valid_at, supersedes, superseded_by, version, path, repo, sections, next_offset, stale, resource_state, created, updated, source, aliases, deprecated, warning}",
  examples: ["recall 3f6c1a52 --hops 2", 'recall "Release runbook" --section Rollback'],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    const result = await read(knowledge, args, caller);
    if (args.offset === 0) knowledge.usage.recalled(result.id);
    return result;
  },
});
