import * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Schema } from "../entry/schema.ts";
import { remember as write } from "../knowledge/write/index.ts";
import { evidenceList, withScreened } from "./evidence.ts";
import { defineOperation } from "./operation.ts";
import { consequences, named, result, strings, written } from "./outputs.ts";
import { choice, flag, forPeople, list, sentences, text } from "./parameters.ts";

function bodyFields({ types }: Schema): string {
  const described = [...types]
    .filter(([, { body }]) => body.length)
    .map(([name, { body }]) => `${name}: ${body.join(", ")}`);
  return described.length ? ` Start lines with **Field:** for ${clip(described.join("; "), 1200)}.` : "";
}

export const remember = defineOperation({
  name: "remember",
  summary: "Store a fact, or update one",
  description: (schema) =>
    `Store what the code cannot tell: one decision, with its reason, values and exceptions. A new entry needs title, content and entry_type. entry_id, or the same title and type, updates: omitted fields stay, "" or [] clears. Link with [[Title]], or with [label](kb://<id>#derived) to go stale with that entry.${bodyFields(schema)}`,
  parameters: (schema) => ({
    title: text("States it"),
    content: text("Markdown; brief, but whole"),
    cues: sentences("Always 2 or 3: questions or tasks that should bring it up, in other words than its own"),
    evidence: evidenceList(
      "Always, if it rests on code: 1 to 3 short exact quotes of the lines that make it true, and would change if it stopped being so. For a bug or gap, absent: true with text whose arrival ends it",
    ),
    commands: sentences(
      'When the user corrects how a command is used: patterns such as "npm install*". The next agent to run one is stopped once, and shown this',
    ),
    applies_to: sentences("For a rule on files: globs. It is shown when one is read"),
    tags: list(),
    entry_type: choice([...schema.types.keys()]),
    entry_id: forPeople(text("The entry to update")),
    force: forPeople(flag("Create despite a duplicate")),
    resource: text("The file or URL it is about; hub and integration need one"),
    supersede: flag("The fact changed: retire the old entry"),
    replaces: list("Ids of entries that this one retires or merges"),
    part_of: forPeople(list("Project ids")),
    project: text('Omit, or "" for what holds in every project'),
    private: flag("Usually omit. false shares even a preference"),
    valid_at: forPeople(text("ISO date it became true")),
    source: forPeople(text("Who says so")),
    from: list("Refs that it was learned from"),
    reason: forPeople(text("Why, for history")),
    expected_version: forPeople(text("From recall; fails if the entry changed")),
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
    'remember "Retries stop after five tries" "More would outlast the lock." --entry-type note --evidence "src/retry.ts: MAX_ATTEMPTS = 5"',
    'remember "Use pnpm here" "npm breaks the workspace links." --entry-type note --commands "npm install*"',
    'remember --entry-id 3f6c1a52 --supersede --content "It moved to 6432."',
    'remember "Release runbook" --entry-type reference --content - < runbook.md',
  ],
  effect: "writes",
  async run({ from, ...args }, { knowledge, caller }) {
    if (from?.length)
      throw invalid(
        'What is learned from the past stays on its machine; connect through "inkwell --url <address>".',
      );
    return withScreened(args.evidence, knowledge.checkouts.checkerFor(caller), (evidence) =>
      write(knowledge, { ...args, evidence }, caller),
    );
  },
});
