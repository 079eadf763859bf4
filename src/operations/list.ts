import * as z from "zod/mini";
import { shortened } from "../base/shorten.ts";
import { sparse } from "../base/sparse.ts";
import { isoDay } from "../base/time.ts";
import { dateOf, type Entry } from "../entry/entry.ts";
import { byTitle, successorOf } from "../knowledge/catalog/index.ts";
import { membersOf } from "../knowledge/projects/index.ts";
import {
  filterWithMarks,
  mayBeAbout,
  newestFirst,
  originOf,
  QUEUES,
  queueOf,
  rowsForReview,
} from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { described, evidence, fields, origin, result, strings, validity } from "./outputs.ts";
import { choice, count, forPeople } from "./parameters.ts";
import { filters } from "./shared-parameters.ts";

const ROW_TOKENS = 300;

export const list = defineOperation({
  name: "list",
  summary: "List entries, or projects with --entry-type hub",
  description: () => "List entries. entry_type hub lists the projects.",
  parameters: () => ({
    ...filters,
    resource: forPeople(filters.resource),
    limit: count({ default: 50, min: 1, max: 500 }),
    offset: count({ default: 0, min: 0 }),
    sort: choice(["title", "recent"]),
    queue: choice(QUEUES, "Entries to review, with their text and what changed"),
  }),
  output: () =>
    result(
      {
        count: z.number(),
        total: z.number(),
        entries: z.array(
          fields(
            { ...described(), part_of: strings(), date: z.string() },
            {
              ...origin(),
              members: z.number(),
              ...validity(),
              content: z.string(),
              evidence: evidence(),
              commits_since: strings(),
              truncated: z.boolean(),
            },
          ),
        ),
      },
      { pending_checks: z.number(), failed_checks: z.number() },
    ),
  examples: [
    "list --entry-type hub",
    "list --stale --project billing",
    "list --queue marked",
    "list --resource src/db/pool.ts",
  ],
  effect: "reads",
  async run(args, { knowledge, caller }) {
    await knowledge.refresh();
    const { catalog } = knowledge;
    const filter = await filterWithMarks(knowledge, args, caller);
    const pool = args.resource ? mayBeAbout(catalog, args.resource, caller.project) : catalog.all();
    const queue = args.queue && (await queueOf(knowledge, args.queue, filter.accepts, caller));
    const all = queue?.entries ?? [...(filter.doubts?.inDoubt ?? pool)].filter(filter.accepts);
    const sorted = args.sort === "recent" ? newestFirst(all) : queue && !args.sort ? all : all.sort(byTitle);
    const page = sorted.slice(args.offset, args.offset + args.limit);
    const doubts = queue?.doubts ?? filter.doubts ?? (await knowledge.doubts.about(page, caller));
    const marks = await doubts.marksOf(page);
    const rowOf = (entry: Entry) => {
      const { id, title, tags, type, part_of, deprecated } = entry;
      const { code_changes: _, ...ownMarks } = marks.get(entry) ?? {};
      const details = sparse({
        ...originOf(knowledge, entry),
        members: catalog.isHub(entry) && membersOf(catalog, entry).length,
        ...ownMarks,
        superseded_by: successorOf(catalog, entry)?.id,
        deprecated,
      });
      return shortened(
        { id, title, tags, type, part_of, date: isoDay(dateOf(entry)), ...details },
        ROW_TOKENS,
      );
    };
    const entries = queue ? await rowsForReview(knowledge, page, rowOf, caller) : page.map(rowOf);
    return {
      count: entries.length,
      total: all.length,
      entries,
      ...sparse(doubts.counts),
    };
  },
});
