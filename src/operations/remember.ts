import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Schema } from "../entry/schema.ts";
import { remember as write } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { consequences, named, result, strings, written } from "./outputs.ts";
import { choice, flag, list, sentences, text } from "./parameters.ts";

function bodyFields({ types }: Schema): string {
  const described = [...types]
    .filter(([, { body }]) => body.length)
    .map(([name, { body }]) => `${name}: ${body.join(", ")}`);
  return described.length
    ? ` Start lines with the type's fields, as **Field:** text. ${clip(described.join("; "), 1200)}.`
    : "";
}

export const remember = defineOperation({
  name: "remember",
  summary: "Store a fact, or update one",
  description: (schema) =>
    `Store one fact that the code cannot tell. A new entry needs title, content and entry_type; add cues, or it is often not found. entry_id, or the same title, updates: omitted fields stay, "" or [] clears. Link with [[Title]], or [label](kb://<id>#derived or #depends-on) to be marked stale when that entry changes.${bodyFields(schema)}`,
  parameters: (schema) => ({
    title: text("The fact in one line"),
    content: text("Markdown, best under 512 bytes"),
    cues: sentences(
      "Always give 2 or 3 (at most 5): short questions or tasks that should bring this up later, in other words than its own",
    ),
    tags: list(),
    entry_type: choice([...schema.types.keys()]),
    entry_id: text("The entry to update"),
    force: flag("Create despite a duplicate"),
    resource: text("The file or URL it is about; hub and integration need one"),
    supersede: flag("The fact changed: keep the old entry, retired"),
    replaces: list("Ids of entries that this one retires or merges"),
    part_of: list("Project ids"),
    project: text(
      'Default: this repository. Pass "" only for what holds in every project, such as how the user likes answers',
    ),
    private: flag("true: never share it. false: share it with the team, even a preference. Usually omit"),
    valid_at: text("ISO date it became true"),
    source: text("Who says so"),
    from: list("Refs that it was learned from"),
    reason: text("Why, for history"),
    expected_version: text("From recall; fails if the entry changed"),
  }),
  positional: ["title", "content"],
  output: () =>
    result(written(), {
      project: z.string(),
      scope: z.string(),
      stored: z.string(),
      kept_cues: strings(),
      previous_id: z.string(),
      matched: z.boolean(),
      similarity: z.number(),
      replaced: z.string(),
      may_replace: z.array(z.object({ ...named(), content: z.string() })),
      advice: z.string(),
      suggested_links: z.array(z.object({ ...named(), score: z.number() })),
      ...consequences(),
    }),
  isAlwaysLoaded: true,
  examples: [
    'remember "Staging Postgres listens on 5433" "5432 belongs to the pooler." --entry-type note --tags postgres,staging',
    'remember --entry-id 3f6c1a52 --supersede --content "It moved to 6432."',
    'remember "Release runbook" --entry-type reference --content - < runbook.md',
  ],
  effect: "writes",
  async run({ from, ...args }, { knowledge, caller }) {
    if (from?.length)
      throw invalid(
        'What is learned from the past stays on its machine; connect through "inkwell --url <address>".',
      );
    return write(knowledge, args, caller);
  },
});
