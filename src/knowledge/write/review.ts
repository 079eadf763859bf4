import { invalid, toolError } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import { hasAnchors, REPOSITORY_KEY } from "../../entry/anchors.ts";
import { type Entry, named } from "../../entry/entry.ts";
import type { Evidence } from "../../entry/evidence.ts";
import { repositoryIdOf } from "../../git/repository.ts";
import { rootOf } from "../../store/root.ts";
import { claimedSuccessors, latestOf, lineageOf, resolveEntry, successorOf } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, checkedProjectOf } from "../projects/index.ts";
import { areDistinct, pairFingerprint } from "../similar/index.ts";
import { amend, entryAsItIs, entryToChange, noteOf, type Outcome, resultOf } from "./amend.ts";
import type { WriteContext } from "./context.ts";
import { dismissFindings } from "./dismiss.ts";
import { relink } from "./forget.ts";
import { refuseOtherVersion, refuseOversized } from "./guards.ts";
import { putKeepingDate, stampReferenced } from "./references.ts";
import { refuseReplacement, refuseRetired, replace } from "./replace.ts";

export const VERDICTS = ["confirm", "deprecate", "replace", "distinct", "unhelpful"] as const;

export interface ReviewRequest {
  entry_id: string;
  verdict: (typeof VERDICTS)[number];
  other_id?: string;
  evidence?: Evidence[];
  reason?: string;
  expected_version?: string;
}

export async function review(knowledge: Knowledge, request: ReviewRequest, caller: Caller) {
  const { entry_id, verdict, other_id, evidence, reason, expected_version } = request;
  refuseOversized({ reason });
  if (evidence?.length && verdict !== "confirm") throw invalid(`${verdict} takes no evidence; leave it out.`);
  const isOnPair = verdict === "replace" || verdict === "distinct";
  if (isOnPair !== Boolean(other_id)) {
    const remedy = isOnPair
      ? "needs other_id; pass the id of the other entry"
      : "is about one entry; leave out other_id";
    throw invalid(`${verdict} ${remedy}.`);
  }
  await knowledge.refresh();
  const entry = resolveEntry(knowledge.catalog, entry_id);
  if (verdict === "unhelpful") {
    // It is one agent's view of one occasion, so the entry stays as it is until a person has looked.
    knowledge.usage.foundUnhelpful(entry.id, reason);
    await knowledge.usage.flush();
    return { ...named(entry), action: "flagged", version: entry.version };
  }
  if (verdict === "confirm" && rootOf(entry.key).isReadOnly) {
    refuseOtherVersion(entry, expected_version);
    if (evidence?.length)
      throw invalid("A source is never written to, and so takes no evidence; give a reason.");
    return dismissFindings(knowledge, entry, caller, reason);
  }
  const recorder =
    verdict === "confirm" ? await knowledge.checkouts.checkerFor(caller)?.recorder() : undefined;
  return knowledge.write(async (transaction) => {
    const writing = { knowledge, transaction, caller, recorder, evidence, reason };
    const current = resolveEntry(knowledge.catalog, entry_id);
    transaction.read(current);
    refuseOtherVersion(current, expected_version);
    const outcome = other_id
      ? await (verdict === "replace" ? replaceBy : markDistinct)(
          writing,
          entry_id,
          resolveEntry(knowledge.catalog, other_id),
        )
      : await confirmOrDeprecate(writing, entry_id, verdict === "confirm");
    const { id, title, version, warnings, now_stale } = resultOf(writing, outcome, false);
    return { id, title, action: outcome.action, version, ...sparse({ warnings, now_stale }) };
  });
}

/** Confirming a deprecated entry makes it current again. */
async function confirmOrDeprecate(
  writing: WriteContext,
  entryId: string,
  confirms: boolean,
): Promise<Outcome> {
  const old = entryToChange(writing, entryId);
  if (confirms && old.adr?.isRetired)
    throw invalid(`${old.key} is retired by its own status; change that in the file.`);
  const action = confirms ? "confirmed" : "deprecated";
  // In a file, `deprecated: no` means that it is not.
  const given = writing.reason?.trim().replace(/^(?:no|false|off|0)$/i, "$&.");
  const deprecated = confirms ? "" : given || old.deprecated || "No longer true";
  // Models send an empty list for an argument that they do not mean to set.
  const evidence = writing.evidence?.length ? writing.evidence : undefined;
  const outcome = await amend(writing, old, { fields: { deprecated, evidence }, refresh: confirms }, action);
  if (confirms && hasAnchors(outcome.entry.anchors) && !isInOwnCheckout(writing, outcome.entry))
    writing.transaction.warnings.push(
      'Any marks from the code stay, as its repository is not checked out here; to clear them, run "inkwell review" in the checkout.',
    );
  await writing.transaction.tidy("update the rest of its chain", () =>
    followKeptBranch(writing, outcome.entry),
  );
  return { ...outcome, action };
}

function isInOwnCheckout({ recorder, caller }: WriteContext, { anchors }: Entry): boolean {
  const project = checkedProjectOf(caller);
  return Boolean(recorder && project && anchors?.[REPOSITORY_KEY] === repositoryIdOf(project));
}

/** Where two people superseded one entry and one branch is deprecated, that entry must lead to the other. */
async function followKeptBranch(writing: WriteContext, head: Entry): Promise<void> {
  const { catalog } = writing.knowledge;
  for (const fork of lineageOf(catalog, head)) {
    const branches = claimedSuccessors(catalog, fork);
    const [kept, rival] = branches.filter((branch) => !latestOf(catalog, branch).deprecated);
    if (branches.length > 1 && kept && !rival) await relink(writing, fork, { superseded_by: kept.id });
  }
}

async function replaceBy(writing: WriteContext, entryId: string, successor: Entry): Promise<Outcome> {
  const { catalog } = writing.knowledge;
  const known = resolveEntry(catalog, entryId);
  // Repeating a call that succeeded does no harm.
  if (successorOf(catalog, known) === successor) return { entry: known, action: "replaced" };
  const old = entryToChange(writing, known);
  refuseRetired(catalog, successor);
  refuseReplacement(catalog, old, successor);
  return { ...(await replace(writing, old, successor)), action: "replaced" };
}

async function markDistinct(writing: WriteContext, entryId: string, other: Entry): Promise<Outcome> {
  const { knowledge, transaction } = writing;
  const { catalog } = knowledge;
  const entry = resolveEntry(catalog, entryId);
  if (entry === other) throw toolError("invalid", "other_id names the same entry", "pass the other one's id");
  for (const side of [entry, other]) refuseRetired(catalog, side);
  if (!areDistinct(catalog, entry, other)) {
    // A shared file must not name a private entry.
    const isOtherPrivate =
      (!rootOf(entry.key).isPrivate && rootOf(other.key).isPrivate) || rootOf(entry.key).isReadOnly;
    const [holder, named] = isOtherPrivate ? [other, entry] : [entry, other];
    const distinct = { ...holder.distinct, [named.id]: pairFingerprint(entry, other) };
    const bytes = transaction.render(entryAsItIs(writing, holder), { fields: { distinct } });
    const written = await putKeepingDate(knowledge, transaction, holder, bytes, noteOf(writing, "distinct"));
    await stampReferenced(knowledge, transaction, written);
    if (holder === other)
      transaction.warnings.push(`That is recorded in ${other.id}; to undo it, use history on that entry.`);
  }
  return { entry: catalog.get(entry.id) ?? entry, action: "distinct" };
}
