import { find } from "../knowledge/read/find.ts";
import { SEARCH_MODES } from "../search/request.ts";
import { defineOperation } from "./operation.ts";
import { choice, count, required, text } from "./parameters.ts";
import { filters } from "./shared-parameters.ts";

export const search = defineOperation({
  name: "search",
  summary: "Find entries by keyword and by meaning",
  description: () =>
    "Search the memory by keyword and meaning, before you act. Ask in plain words, or paste an error. A hit with complete: true is the whole entry: no recall needed. match says whether an answer is stored (strong, weak, none); on none, stop searching. Check a stale hit before you use it.",
  parameters: () => ({
    query: required(text('Also takes "a phrase", -word, prefix*, AND, OR, NOT')),
    ...filters,
    limit: count({ default: 10, min: 1, max: 100 }),
    max_tokens: count({ default: 1500, min: 1, max: 100_000 }, "Budget for snippets"),
    mode: choice(SEARCH_MODES, "Default hybrid"),
  }),
  positional: ["query"],
  returns:
    "{count, results: [{id, title, tags, type, snippet, score, complete, section, project, date, stale, superseded_by, deprecated}], match, unmatched_terms, corrected_query, pending_embeddings}",
  examples: [
    'search "pool size" --entry-type decision',
    'search "ECONNRESET on deploy" --project billing --json',
  ],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    const result = await find(knowledge, { ...args, mode: args.mode ?? "hybrid" }, caller);
    // A hook searches for the user's prompt, which belongs in no log.
    if (caller.name === "hook") return result;
    knowledge.usage.searched(
      args.query,
      result.results.map(({ id }) => id),
      result.match,
    );
    return result;
  },
});
