import { edit as change, EDIT_ACTIONS } from "../knowledge/write/index.ts";
import { defineOperation } from "./operation.ts";
import { consequences, result, written } from "./outputs.ts";
import { choice, forPeople, required, text } from "./parameters.ts";
import { entryId } from "./shared-parameters.ts";

export const edit = defineOperation({
  name: "edit",
  summary: "Change part of an entry",
  description: () => "Change part of an entry. section is a heading; find must match once.",
  parameters: () => ({
    entry_id: entryId,
    action: required(choice(EDIT_ACTIONS)),
    content: forPeople(text("The new text")),
    section: forPeople(text("A heading, or a path A::B")),
    find: forPeople(text("For replace_text; must match exactly once")),
    reason: text(),
    expected_version: text(),
  }),
  positional: ["entry_id", "action", "content"],
  output: () => result(written(), consequences()),
  examples: [
    'edit "Release runbook" append "- Tell support first." --section Rollback',
    "edit 3f6c1a52 replace_text 6432 --find 5433",
  ],
  effect: "writes",
  run: (args, { knowledge, caller }) => change(knowledge, args, caller),
});
