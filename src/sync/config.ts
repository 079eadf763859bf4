import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { invalid, isSystemError, systemCode } from "../base/errors.ts";
import { parseConfig } from "../entry/json-config.ts";

const text = z.string("must be text").check(z.trim(), z.minLength(1, "must not be empty"));
const optionalText = z.nullish(text);

const rule = z.strictObject(
  {
    name: text.check(z.regex(/^[^/\\.][^/\\]*$/, "must have no slash, and no dot at its start")),
    path: text,
    remote: optionalText,
    project: optionalText,
    type: optionalText,
  },
  "must be an object with name and path",
);

const configFile = z.strictObject(
  { $schema: optionalText, repos: z.array(rule, "must be a list of repositories") },
  "must be a JSON object with repos",
);

type Rule = z.infer<typeof rule>;

/** The rules of a `--sync-config` file, in order. Unknown keys are errors: a misspelt filter would share too much. */
export function readConfig(path: string): Rule[] {
  const refuse = (cause: string, parent?: string[]) => {
    const known = parent?.length ? Object.keys(rule.shape).join(", ") : "repos";
    return invalid(`--sync-config ${path}: ${cause}; ${parent ? `use ${known}` : "correct it"}.`);
  };
  try {
    return parseConfig(readFileSync(path), configFile, refuse).repos;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw invalid(
      `--sync-config ${path}: it cannot be read (${systemCode(error)}); pass the path of a JSON file.`,
    );
  }
}
