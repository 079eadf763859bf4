import * as z from "zod/mini";
import { shortened } from "../base/shorten.ts";
import { sparse } from "../base/sparse.ts";
import { isoDay } from "../base/time.ts";
import { dateOf } from "../entry/entry.ts";
import { byTitle, successorOf } from "../knowledge/catalog/index.ts";
import { membersOf } from "../knowledge/projects/index.ts";
import { filterWithMarks, mayBeAbout, newestFirst, originOf } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { described, fields, origin, result, strings, validity } from "./outputs.ts";
import { choice, count, type Parameters } from "./parameters.ts";
import { filters } from "./shared-parameters.ts";

const ROW_TOKENS = 300;

// The filters without descriptions: the tool list has a size budget, and `search` describes them already.
const undescribed = Object.fromEntries(
  Object.entries(filters).map(([name, filter]) => [
    name,
    { ...filter, help: filter.schema.description, schema: { ...filter.schema, description: undefined } },
  ]),
) as Parameters as typeof filters;

export const list = defineOperation({
  name: "list",
  summary: "List entries, or projects with --entry-type hub",
  description: () =>
    "List entries without their content, by the same filters as search. entry_type hub lists the projects.",
  parameters: () => ({
    ...undescribed,
    limit: count({ default: 50, min: 1, max: 500 }),
    offset: count({ default: 0, min: 0 }),
    sort: choice(["title", "recent"]),
  }),
  output: () =>
    result(
      {
        count: z.number(),
        total: z.number(),
        entries: z.array(
          fields(
            { ...described(), part_of: strings(), date: z.string() },
            { ...origin(), members: z.number(), ...validity(), truncated: z.boolean() },
          ),
        ),
      },
      { pending_checks: z.number(), failed_checks: z.number() },
    ),
  examples: ["list --entry-type hub", "list --stale --project billing", "list --resource src/db/pool.ts"],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    await knowledge.refresh();
    const { catalog } = knowledge;
    const filter = await filterWithMarks(knowledge, args, caller);
    const pool = args.resource ? mayBeAbout(catalog, args.resource, caller.project) : catalog.all();
    const all = [...(filter.doubts?.inDoubt ?? pool)].filter(filter.accepts);
    const sorted = args.sort === "recent" ? newestFirst(all) : all.sort(byTitle);
    const page = sorted.slice(args.offset, args.offset + args.limit);
    const doubts = filter.doubts ?? (await knowledge.doubts.about(page, caller));
    const marks = await doubts.marksOf(page);
    const entries = page.map((entry) => {
      const { id, title, tags, type, part_of, deprecated } = entry;
      const details = sparse({
        ...originOf(knowledge, entry),
        members: catalog.isHub(entry) && membersOf(catalog, entry).length,
        ...marks.get(entry),
        superseded_by: successorOf(catalog, entry)?.id,
        deprecated,
      });
      return shortened(
        { id, title, tags, type, part_of, date: isoDay(dateOf(entry)), ...details },
        ROW_TOKENS,
      );
    });
    return {
      count: entries.length,
      total: all.length,
      entries,
      ...sparse(doubts.counts),
    };
  },
});
