import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { parseConfig } from "./json-config.ts";
import { BUILT_IN_SCHEMA, PLAIN_TYPE, type Schema } from "./schema.ts";

const names = z.array(
  z.string("must be text").check(z.minLength(1, "must not be empty")),
  "must be a list of names",
);
const flag = z.optional(z.boolean("must be true or false"));
const description = z.optional(z.string("must be text"));

const entryType = z.strictObject(
  {
    description,
    required: z.optional(names),
    body: z.optional(names),
    membership: z.optional(z.enum(["required", "optional", "none"], "must be required, optional or none")),
    membership_target: flag,
    usage_boost: flag,
    digest_on_recall: flag,
  },
  "must be an object",
);

const whole = "must be a whole number from 1";
const weight = "must be a number from 0";
const schemaFile = z.strictObject(
  {
    $schema: description,
    description,
    version: z.literal(1, "must be 1"),
    limits: z.optional(
      z.strictObject(
        { max_degree: z.optional(z.int(whole).check(z.minimum(1, whole))) },
        "must be an object",
      ),
    ),
    edges: z.optional(names),
    link_weights: z.optional(
      z.record(z.string(), z.number(weight).check(z.minimum(0, weight)), "must be an object"),
    ),
    types: z
      .record(z.string(), entryType, "must be an object of entry types")
      .check(z.refine((types) => Object.keys(types).length > 0, "must have at least one type")),
  },
  "must be a JSON object",
);

export function parseSchema(bytes: Uint8Array, path: string): Schema {
  const refuse = (cause: string) =>
    invalid(`${path}: ${cause}; correct it, or delete the file to use the built-in schema.`);
  const data = parseConfig(bytes, schemaFile, refuse);
  const types = new Map(
    Object.entries(data.types).map(([name, rules]) => [name, { ...PLAIN_TYPE, ...rules }]),
  );
  const needsHub = [...types].find(([, rules]) => rules.membership === "required");
  if (needsHub && ![...types.values()].some((rules) => rules.membership_target)) {
    throw refuse(`types.${needsHub[0]}.membership is required, but no type has membership_target`);
  }
  return {
    maxDegree: data.limits?.max_degree ?? BUILT_IN_SCHEMA.maxDegree,
    edges: data.edges ?? BUILT_IN_SCHEMA.edges,
    linkWeights: data.link_weights ? new Map(Object.entries(data.link_weights)) : BUILT_IN_SCHEMA.linkWeights,
    types,
  };
}
