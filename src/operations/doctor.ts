import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { sparse } from "../base/sparse.ts";
import {
  examine,
  hiddenReport,
  type Kind,
  otherFilesOf,
  pageOf,
  REMEDIES,
  repair,
  summarise,
} from "../knowledge/doctor/index.ts";
import { statsOf } from "../knowledge/read/index.ts";
import { defineOperation } from "./operation.ts";
import { counts, fields, named, result, statsOutput, strings } from "./outputs.ts";
import { count, flag, forPeople, text } from "./parameters.ts";

export const doctor = defineOperation({
  name: "doctor",
  summary: "Check the store, and say how to mend what is wrong",
  description: () =>
    "Find broken links, duplicates, open pairs and secrets, each with a remedy. kind pages one kind; fix makes safe repairs.",
  parameters: () => ({
    fix: forPeople(flag("Make the safe, undoable repairs")),
    kind: forPeople(text("One kind in full, in pages")),
    offset: count({ default: 0, min: 0 }),
  }),
  output: () =>
    result(
      {
        entries_scanned: z.number(),
        max_degree: z.number(),
        checks: z.record(
          z.string(),
          fields(
            { count: z.number(), ids: strings(), truncated: z.boolean() },
            {
              details: strings(),
              remedy: z.string(),
              pairs: z.array(
                z.array(z.object({ ...named(), date: z.string(), size: z.number(), start: z.string() })),
              ),
              next_offset: z.number(),
            },
          ),
        ),
        stats: statsOutput(),
      },
      {
        sync: z.record(
          z.string(),
          fields(
            { path: z.string() },
            {
              remote: z.string(),
              branch: z.string(),
              unpushed: z.number(),
              last_sync: z.string(),
              problems: strings(),
            },
          ),
        ),
        hidden: z.object({ count: z.number(), by_reason: counts(), paths: strings() }),
        fixed: counts(),
        pending_checks: z.number(),
        failed_checks: z.number(),
      },
    ),
  isSlow: true,
  examples: ["doctor", "doctor --fix", "doctor --kind unsettled_pair"],
  effect: "writes",
  idempotent: true,
  writesWith: (args) => Boolean(args.fix),
  hasWritten: ({ fixed = {} }) => Object.keys(fixed).length > 0,
  async run({ fix, offset, ...args }, { knowledge, sync, caller }) {
    const kind = kindNamed(args.kind, offset);
    await knowledge.rescan();
    // Before any repair: a remote caller repeats the call once it has checked the code.
    const needsCode = !kind || kind === "stale" || kind === "code_changed";
    const doubts = await knowledge.doubts.among(() => needsCode, caller);
    const repaired = fix ? await repair(knowledge, caller) : undefined;
    const others = await otherFilesOf(knowledge);
    const findings = await examine(knowledge, doubts, others, kind);
    const checks = kind ? pageOf(findings, kind, offset) : summarise(findings);
    const { size, schema } = knowledge.catalog;
    return {
      entries_scanned: size,
      max_degree: schema.maxDegree,
      checks,
      stats: await statsOf(knowledge),
      sync: await sync?.health(),
      ...repaired,
      ...sparse({ hidden: hiddenReport(others), ...doubts.counts }),
    };
  },
});

function kindNamed(name: string | undefined, offset: number): Kind | undefined {
  if (name ? Object.hasOwn(REMEDIES, name) : offset === 0) return (name || undefined) as Kind | undefined;
  const fault = name ? "There is no such kind" : "offset needs kind";
  throw invalid(`${fault}; pass one of ${Object.keys(REMEDIES).join(", ")} as kind.`);
}
