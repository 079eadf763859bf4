import { invalid } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { isCurrent } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, currentHub, hubsOf } from "../projects/index.ts";
import { PINNED_TOKENS, rulesIn, tokensInBrief } from "../read/index.ts";
import { entryAsItIs, noteOf } from "./amend.ts";
import { putKeepingDate } from "./references.ts";
import { trustWarnings } from "./warnings.ts";

/** Pinning says nothing of the code, so the entry keeps its date and its marks. */
export function setPin(
  knowledge: Knowledge,
  { entry_id, expected_version }: { entry_id: string; expected_version?: string },
  pins: boolean,
  caller: Caller,
) {
  return knowledge.write(async (transaction) => {
    const writing = { knowledge, transaction, caller };
    const old = entryAsItIs(writing, entry_id, expected_version);
    if (pins === Boolean(old.inkwell_pinned))
      return { ...named(old), action: "unchanged", version: old.version };
    if (pins) refusePin(knowledge, old, caller);
    const action = pins ? "pinned" : "unpinned";
    const bytes = transaction.render(old, { fields: { inkwell_pinned: pins ? "true" : "" } });
    const entry = await putKeepingDate(knowledge, transaction, old, bytes, noteOf(writing, action));
    const warnings = [...transaction.warnings, ...trustWarnings(knowledge, entry)];
    return { ...named(entry), action, version: entry.version, ...sparse({ warnings }) };
  });
}

function refusePin(knowledge: Knowledge, entry: Entry, caller: Caller): void {
  const { catalog } = knowledge;
  if (catalog.isHub(entry))
    throw invalid("A project cannot be pinned; store the rule as an entry, and pin that.");
  if (!isCurrent(catalog, entry)) throw invalid("This entry is deprecated; confirm it first if it holds.");
  const { pinned } = rulesIn(knowledge, hubsOf(catalog, entry)[0] ?? currentHub(catalog, caller.project));
  const tokens = [...pinned, entry].reduce((sum, one) => sum + tokensInBrief(one), 0);
  if (tokens > PINNED_TOKENS)
    throw invalid(
      `Pinned entries go whole into every brief, and may take ${PINNED_TOKENS} tokens in all, but would take ${tokens}; shorten this one, or unpin another.`,
    );
}
