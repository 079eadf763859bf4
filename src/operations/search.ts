import * as z from "zod/mini";
import { filtersToRecord, find } from "../knowledge/read/index.ts";
import { MATCHES, SEARCH_MODES } from "../search/request.ts";
import { defineOperation } from "./operation.ts";
import { described, excerpts, fields, origin, result, strings, validity } from "./outputs.ts";
import { choice, count, flag, forPeople, optionalCount, required, text } from "./parameters.ts";
import { filters } from "./shared-parameters.ts";

export const USUAL_LIMIT = 10;

export function withWarning<Reply extends { warning?: string }>(reply: Reply, warning: string): Reply {
  return { ...reply, warning: `${reply.warning ?? ""} ${warning}`.trim() };
}

export const search = defineOperation({
  name: "search",
  summary: "Find entries by keyword and by meaning",
  description: () =>
    "Search the memory before you act: plain words, or an error. A complete hit needs no recall. On match: none, stop searching. Check a stale or code_changed hit before use; verified means that its quoted lines are unchanged. past has unchecked excerpts of conversations and commits.",
  parameters: () => ({
    query: required(text('Also takes "a phrase", -word, prefix*, AND, OR, NOT')),
    ...filters,
    limit: forPeople(optionalCount({ min: 1, max: 100 }, "Default: the close hits, up to 10")),
    max_tokens: forPeople(count({ default: 1500, min: 1, max: 100_000 }, "Budget for the reply")),
    mode: forPeople(choice(SEARCH_MODES, "Default hybrid")),
    past: forPeople(flag("Default: only if no entry answers well")),
  }),
  positional: ["query"],
  output: () => {
    const hit = fields(
      { ...described(), snippet: z.string(), score: z.number() },
      {
        complete: z.boolean(),
        section: z.string(),
        short_id: z.string(),
        ...origin(),
        project: z.string(),
        date: z.string(),
        ...validity(),
        warning: z.string(),
        truncated: z.boolean(),
      },
    );
    return result(
      { count: z.number(), results: z.array(hit), match: z.enum(MATCHES) },
      {
        past: excerpts(),
        pending_past: z.number(),
        unmatched_terms: strings(),
        corrected_query: z.string(),
        removed_by_operators: z.number(),
        pending_embeddings: z.number(),
        pending_checks: z.number(),
        failed_checks: z.number(),
      },
    );
  },
  isAlwaysLoaded: true,
  examples: [
    'search "pool size" --entry-type decision',
    'search "ECONNRESET on deploy" --project billing --json',
  ],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    const result = await find(
      knowledge,
      {
        ...args,
        mode: args.mode ?? "hybrid",
        limit: args.limit ?? USUAL_LIMIT,
        dropsLaggards: args.limit === undefined,
      },
      caller,
    );
    if (!caller.hidesQueries)
      knowledge.usage.searched(
        args.query,
        result.results,
        result.match,
        filtersToRecord(knowledge, args, caller),
      );
    if (!args.past) return result;
    const warning = 'A server has no past to search; connect through "inkwell --url <address>" for your own.';
    return withWarning(result, warning);
  },
});
