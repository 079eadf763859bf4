// "Keep" changes no entry, so it is no operation. It is recorded in the store, for everyone who reviews it.
import { InkwellError } from "../../base/errors.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { marksOfChanges, unhelpfulEntries } from "../../knowledge/read/index.ts";
import type { Env } from "../env.ts";

function admit(knowledge: Knowledge, { access }: Env["Variables"]): void {
  if (access.readOnly)
    throw new InkwellError("forbidden", "This key can only read; use a full key to write.");
  knowledge.refuseIfAway();
}

export async function keep(
  knowledge: Knowledge,
  { marks = [], until }: { marks?: string[]; until?: string },
  request: Env["Variables"],
) {
  admit(knowledge, request);
  const flags = (await unhelpfulEntries(knowledge)).values().map(({ mark }) => mark);
  const known = new Set([
    ...marksOfChanges(knowledge, marks, until),
    ...flags.filter((mark) => marks.includes(mark)),
  ]);
  if (known.size === 0 || !marks.every((mark) => known.has(mark)))
    throw new InkwellError("version_conflict", "Nothing was kept: the list has changed; look at it again.");
  return { batch: knowledge.history.kept.keep([...known]) };
}

export function undoKeep(knowledge: Knowledge, { batch }: { batch: string }, request: Env["Variables"]) {
  admit(knowledge, request);
  if (knowledge.history.kept.undo(batch)) return { success: true };
  throw new InkwellError("not_found", "That was not kept, or is undone already; reload the list.");
}
