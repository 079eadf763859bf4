import { toolError } from "../../base/errors.ts";
import { fold } from "../../base/text.ts";
import { countTokens } from "../../base/tokens.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Evidence } from "../../entry/evidence.ts";
import { linksOf } from "../../entry/links.ts";
import { rootOf } from "../../store/root.ts";
import { lossWarnings, refuseUnseenLoss } from "../catalog/index.ts";
import { PAGE_TOKENS } from "../read/index.ts";
import { mayAct } from "../roots/index.ts";
import { amend, changedFields, guardSecrets, type Outcome } from "./amend.ts";
import { rootAfterUpdate } from "./destination.ts";
import { moveToOwnStore, moveToShared, refuseSharing } from "./move.ts";
import { place } from "./placement.ts";
import { type Replacing, refuseReplacement, refuseRetired, retire } from "./replace.ts";
import { supersede } from "./supersede.ts";

export interface UpdateRequest {
  title?: string;
  content?: string;
  tags?: string[];
  cues?: string[];
  evidence?: Evidence[];
  commands?: string[];
  applies_to?: string[];
  entry_type?: string;
  force?: boolean;
  resource?: string;
  supersede?: boolean;
  private?: boolean;
  part_of?: string[];
  project?: string;
  valid_at?: string;
  source?: string;
  expected_version?: string;
}

/** What `remember` does to an entry that exists: changes or supersedes it, and moves its file if it must. */
export async function update(
  writing: Replacing,
  old: Entry,
  request: UpdateRequest,
): Promise<{ outcome: Outcome; old: Entry }> {
  const { knowledge } = writing;
  const { catalog } = knowledge;
  const { title, tags, cues, commands, applies_to, valid_at, source, content: body = old.body } = request;
  const type = request.entry_type ?? old.type;
  const placement = place(catalog, type, request, writing.caller.project, old);
  const { part_of, resource, newHub } = placement;
  const isNewText = body !== old.body;
  if (isNewText && !request.supersede) guardOldText(writing, old, body, request.expected_version);

  const fields = {
    title,
    tags,
    cues,
    commands,
    applies_to,
    // The lines that made the old fact true say nothing of the new one.
    evidence: request.evidence ?? (isNewText && request.supersede && old.evidence ? [] : undefined),
    type: request.entry_type,
    valid_at,
    source,
    part_of,
    resource,
    private: request.private === undefined ? undefined : request.private ? "true" : "",
    aliases: aliasesAfter(old, title),
  };
  const links = isNewText ? [...linksOf(body), ...old.links.filter((link) => link.isProperty)] : old.links;
  const updated = { ...old, ...changedFields(old, fields), body, links };
  const from = rootOf(old.key);
  const to = rootAfterUpdate(knowledge, old, { ...updated, ...placement }, request);
  const [leaves, enters] = [from !== to && !from.isPrivate, from !== to && !to.isPrivate];
  if (leaves && request.supersede)
    throw toolError(
      "invalid",
      "That would take the entry from the team",
      "supersede it first, or leave out supersede",
    );
  if (enters) refuseSharing(knowledge, updated, to);
  if (leaves) guardSecrets(writing, updated, old);
  for (const other of writing.replaced) refuseReplacement(catalog, other, { ...updated, key: to.keyOf("") });
  if (writing.replaced.length > 0 && !request.supersede) refuseRetired(catalog, old);

  // A file that moves is changed while it is in the user's own store, so no private text is ever in a shared one.
  const moved = leaves ? await moveToOwnStore(writing, old) : old;
  // In the user's own store it would act, although nobody has trusted it.
  const isDisarmed = leaves && !mayAct(knowledge, old) && Boolean(old.inkwell_pinned || old.commands);
  if (isDisarmed)
    writing.transaction.warnings.push("It is no longer a rule, as this checkout is not trusted.");
  const disarmed = isDisarmed && { inkwell_pinned: "", commands: commands ?? [] };
  const amendment = { fields: { ...fields, ...disarmed }, body, refresh: isNewText, newHub };
  const outcome = await (request.supersede ? supersede : amend)(writing, moved, amendment);
  if (enters) outcome.entry = await moveToShared(writing, outcome.entry, to);
  if (from !== to && outcome.action === "unchanged") outcome.action = "updated";
  return {
    old: leaves ? moved : old,
    outcome: await retire(writing, outcome, outcome.action === "superseded" ? "superseded" : "replaced"),
  };
}

/** New content must not drop what its writer has not seen. */
function guardOldText({ transaction }: Replacing, old: Entry, body: string, expectedVersion?: string): void {
  if (!expectedVersion && countTokens(old.searchBody ?? old.body) > PAGE_TOKENS)
    throw toolError(
      "invalid",
      "This entry is longer than one page of recall, so replacing it could drop text that you have not seen",
      "use edit, or pass its version as expected_version",
    );
  refuseUnseenLoss(old, body, expectedVersion);
  transaction.warnings.push(...lossWarnings(old, body));
}

/** The old title stays as an alias, so that wiki-links and project names keep working. */
function aliasesAfter(old: Entry, title: string | undefined): string[] | undefined {
  if (title === undefined || fold(title) === fold(old.title)) return undefined;
  const others = old.aliases?.filter((alias) => ![fold(title), fold(old.title)].includes(fold(alias)));
  return [...(others ?? []), old.title];
}
