// The parts that several operations' results share. Each is a function, since building a schema
// takes time and only the docs, OpenAPI and the tests need one.
import * as z from "zod/mini";
import { EVIDENCE_STATES } from "../code/checker.ts";
import { UNCHECKED_REASONS } from "../code/unchecked.ts";
import { CAUSE_REASONS } from "../knowledge/doubts/index.ts";
import { REF_KINDS } from "../past/refs.ts";

export const strings = () => z.array(z.string());
export const counts = () => z.record(z.string(), z.number());

/** Any result can carry a `warning`, as when a folder of entries is away, and name the `checkout` that was used. */
export function result<
  Always extends z.core.$ZodShape,
  Sometimes extends z.core.$ZodShape = Record<never, never>,
>(always: Always, sometimes = {} as Sometimes) {
  return fields(always, { ...sometimes, warning: z.string(), checkout: z.string() });
}

/** An object with the fields that it `always` has, and those that are left out when empty or false. */
export function fields<Always extends z.core.$ZodShape, Sometimes extends z.core.$ZodShape>(
  always: Always,
  sometimes: Sometimes,
) {
  const optional = Object.fromEntries(
    Object.entries(sometimes).map(([name, schema]) => [name, z.optional(schema)]),
  );
  return z.object({
    ...always,
    ...(optional as { [K in keyof Sometimes]: z.ZodMiniOptional<Sometimes[K]> }),
  });
}

export const named = () => ({ id: z.string(), title: z.string() });
export const namedList = () => z.array(z.object(named()));
export const described = () => ({ ...named(), tags: strings(), type: z.string() });
export const origin = () => ({ repo: z.string(), source_file: z.string() });

const codeDetails = () => ({
  now: z.string(),
  path: z.string(),
  line: z.number(),
  source_line: z.number(),
  diff: z.string(),
  commit: z.string(),
});
export const codeChanges = () => z.array(fields({ ref: z.string() }, codeDetails()));

export const stale = () =>
  z.object({
    score: z.number(),
    because: z.array(
      fields(
        { ...named(), reason: z.enum(CAUSE_REASONS) },
        { superseded_by: z.string(), deprecated: z.string(), ref: z.string(), ...codeDetails() },
      ),
    ),
  });

export const uncheckedReason = () => z.enum(UNCHECKED_REASONS);

export const evidence = () =>
  z.array(
    fields(
      { file: z.string(), state: z.enum(EVIDENCE_STATES) },
      { quote: z.string(), absent: z.boolean(), moved_to: z.string(), why: z.string() },
    ),
  );

export const excerpts = () =>
  z.array(z.object({ ref: z.string(), kind: z.enum(REF_KINDS), date: z.string(), excerpt: z.string() }));

export const marks = () => ({
  pinned: z.boolean(),
  broken_rule: z.boolean(),
  verified: z.boolean(),
  stale: stale(),
  code_changed: strings(),
  code_changes: codeChanges(),
  not_in_checkout: strings(),
  unchecked: uncheckedReason(),
  newer: fields(named(), { repo: z.string() }),
});
export const validity = () => ({ ...marks(), superseded_by: z.string(), deprecated: z.string() });

/** Entries as a hook shows them. */
export const notes = () =>
  z.array(
    fields(
      { ...named(), text: z.string(), complete: z.boolean() },
      { short_id: z.string(), ...origin(), project: z.string(), date: z.string(), ...marks() },
    ),
  );

export const written = () => ({ ...named(), action: z.string(), size: z.number(), version: z.string() });
export const consequences = () => ({ warnings: strings(), now_stale: namedList() });

export const statsOutput = () =>
  result(
    {
      total: z.number(),
      by_type: counts(),
      links: z.number(),
      bytes: z.number(),
      pending_embeddings: z.number(),
      model: z.string(),
      backend: z.string(),
    },
    { model_error: z.string(), model_advice: z.string() },
  );

/** As JSON Schema. Objects stay open, since a later version may add fields. */
export function outputSchemaOf(output: z.ZodMiniType) {
  const { $schema: _, ...schema } = z.toJSONSchema(output, { io: "input" });
  return schema;
}
