import { causeOf, type InkwellError, invalid, toolError } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import { clip, collapse, fold } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { normaliseTags } from "../../entry/fields.ts";
import { withoutPastedData } from "../../entry/pasted-data.ts";
import { normaliseContent } from "../../entry/regions.ts";
import { rulesOf } from "../../entry/schema.ts";
import type { Probe } from "../../search/engine.ts";
import { rootOf } from "../../store/root.ts";
import { isCurrent, matchEntries, withPastedData, withWholeIds } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { advising, type Caller, hubForResource, hubsOf, sameHubs } from "../projects/index.ts";
import { timeArgument } from "../read/index.ts";
import { mayAct } from "../roots/index.ts";
import { entryToChange, guardSecrets, type Outcome, resultOf } from "./amend.ts";
import { recordAfterWrite } from "./anchors.ts";
import { create } from "./create.ts";
import { isPersonal, rootFor, whereStored, whyNotShared } from "./destination.ts";
import { refuseOversized } from "./guards.ts";
import { asLearned } from "./learned.ts";
import { mayReplace } from "./may-replace.ts";
import { chooseNamesake } from "./namesake.ts";
import { duplicateError, refuseDuplicate, suggestLinks } from "./neighbours.ts";
import { marksOnParts } from "./one-go.ts";
import { checkedPatterns } from "./patterns.ts";
import { place, refuseWithoutProject } from "./placement.ts";
import type { Replacing } from "./replace.ts";
import { type UpdateRequest, update } from "./update.ts";
import { keyWarnings, projectWarnings, trustWarnings } from "./warnings.ts";

export interface RememberRequest extends UpdateRequest {
  entry_id?: string;
  replaces?: string[];
  reason?: string;
}

export async function remember(knowledge: Knowledge, given: RememberRequest, caller: Caller) {
  const clean = { ...normalised(given), ...(await checkedPatterns(given, caller)) };
  const { catalog } = knowledge;
  await knowledge.refresh();
  const request = {
    ...clean,
    content: clean.content && withPastedData(catalog, withWholeIds(catalog, clean.content)),
  };
  const title = request.title ?? matchEntries(catalog, request.entry_id ?? "")[0]?.title;
  // Only the duplicate check and suggestions need the index, so a write goes on without it.
  const logFailure = (error: unknown) =>
    void knowledge.options.log("warn", "The index could not be read", causeOf(error));
  const probing =
    title && request.content
      ? knowledge.search.probe({ title, cues: request.cues, body: withoutPastedData(request.content) })
      : undefined;
  const [probe, recorder] = await Promise.all([
    probing?.catch(logFailure),
    knowledge.checkouts.checkerFor(caller)?.recorder(),
  ]);

  const { result, entry } = await knowledge.write(async (transaction) => {
    const writing = {
      knowledge,
      transaction,
      caller,
      recorder,
      evidence: request.evidence,
      reason: request.reason,
      source: request.source,
    };
    const { outcome, old } = await write(
      { ...writing, replaced: [...new Set(request.replaces?.map((id) => entryToChange(writing, id)))] },
      request,
      probing,
    );
    if (outcome.action !== "unchanged") probe?.keep();
    if (request.supersede && !old)
      transaction.warnings.push("No entry was superseded: pass the old one's id as entry_id.");
    const keptCues = old && !request.cues && old.body !== outcome.entry.body && outcome.entry.cues;
    if (keptCues && !caller.lacksTools)
      transaction.warnings.push(
        `Its cues were kept: ${JSON.stringify(keptCues)}. If they do not fit the new content, pass new cues.`,
      );
    if (old?.evidence && !request.evidence && old.body !== outcome.entry.body && !caller.lacksTools)
      transaction.warnings.push(
        outcome.entry.evidence
          ? "It keeps the evidence that still holds. If that does not show the new content, pass new evidence."
          : "It has no evidence now; pass some to have it verified.",
      );
    const matched = old && !request.entry_id;
    if (outcome.action !== "unchanged") {
      transaction.warnings.push(...projectWarnings(catalog, outcome.entry, caller));
      if (request.commands?.length) transaction.warnings.push(...trustWarnings(knowledge, outcome.entry));
      // With content, they are part of the advice on it.
      if (request.content === undefined && (request.resource !== undefined || request.entry_type))
        transaction.warnings.push(...keyWarnings(catalog, outcome.entry, caller));
    }
    const stored = whereStored(knowledge, outcome.entry);
    if (request.private === false && stored && rootOf(outcome.entry.key).isPrivate)
      transaction.warnings.push(`It was not shared: ${whyNotShared(knowledge, outcome.entry)}.`);
    const hubs = hubsOf(catalog, outcome.entry);
    const details = sparse({
      project: hubs.find((hub) => catalog.isHub(hub))?.title,
      scope: hubs.length === 0 && !catalog.isHub(outcome.entry) && "no project: visible everywhere",
      stored,
      kept_cues: keptCues,
      previous_id: outcome.action === "superseded" && old?.id,
      matched,
      similarity: matched && 1,
      replaced:
        matched && outcome.action === "updated" && old.body !== outcome.entry.body && clip(old.body, 300),
    });
    return {
      entry: outcome.entry,
      result: { ...resultOf(writing, outcome, request.content !== undefined), ...details },
    };
  });
  const suggestions =
    probe && result.action !== "unchanged" ? await suggestLinks(catalog, probe, entry).catch(logFailure) : [];
  const isNewText = request.content !== undefined && result.action !== "unchanged";
  const question = isNewText ? await mayReplace(knowledge, entry, caller) : {};
  return { ...result, ...question, ...sparse({ suggested_links: suggestions }) };
}

function normalised(request: RememberRequest): RememberRequest {
  const { entry_id, title, tags, content, valid_at, entry_type } = request;
  const cues = request.cues && [
    ...new Set(request.cues.map((cue) => collapse(cue.toWellFormed())).filter(Boolean)),
  ];
  const clean = { ...request, title: title?.toWellFormed(), tags: tags && normaliseTags(tags), cues };
  refuseOversized(clean);
  if (title !== undefined && !title.trim())
    throw invalid("title is empty; give one, or leave it out to keep the entry's.");
  if (!entry_id && (!title || !entry_type)) throw incomplete(request);
  if (valid_at) timeArgument("valid_at", valid_at, "start");
  return { ...clean, content: content && normaliseContent(content) };
}

function incomplete(request: RememberRequest): InkwellError {
  const missing = (["title", "content", "entry_type"] as const).filter((name) => !request[name]?.trim());
  const advice = `add ${missing.length > 1 ? "them" : "it"}, or pass entry_id to update an entry`;
  return toolError("invalid", `A new entry needs ${missing.join(" and ")}`, advice);
}

/** Updates `entry_id` or, without `force`, the entry with this title; else checks for duplicates and creates one. */
async function write(
  writing: Replacing,
  request: RememberRequest,
  probing?: Promise<Probe>,
): Promise<{ outcome: Outcome; old?: Entry }> {
  const { catalog } = writing.knowledge;
  const { entry_id, title = "", entry_type: type = "", expected_version } = request;
  const requestFor = (old?: Entry) => (writing.caller.isLearning ? asLearned(request, old) : request);
  if (entry_id) {
    const old = entryToChange(writing, entry_id, expected_version);
    return update(writing, old, requestFor(old));
  }

  const placement = place(catalog, type, request, writing.caller.project);
  // The replacement of a private entry probably repeats its text, so it is private too.
  const staysPrivate = (old: Entry) =>
    rootOf(old.key).isPrivate &&
    (old.private || (type !== "preference" && isPersonal(writing.knowledge, old)));
  const isPrivate = request.private ?? writing.replaced.some(staysPrivate);
  const secrecy = isPrivate ? "true" : undefined;
  const { tags = [] } = requestFor();
  const root = rootFor(
    writing.knowledge,
    { id: "", title, type, tags, ...placement, private: secrecy },
    request.private === false,
  );
  const isLive = (other: Entry) => isCurrent(catalog, other) && !writing.replaced.includes(other);
  // An entry of no project holds in the current one too.
  const isPeer = (other: Entry) =>
    (sameHubs(catalog, other.part_of, placement.part_of) ||
      (placement.isDefaulted && other.part_of.length === 0)) &&
    isLive(other);
  // A match by title must not write private text into a shared file.
  const isInPlace = ({ key }: Entry) => (rootOf(key).isInCheckout || secrecy ? rootOf(key) === root : true);
  const namesakes = request.force
    ? []
    : catalog.find("title", fold(title)).filter((entry) => isLive(entry) && isInPlace(entry));
  const namesake = chooseNamesake(catalog, namesakes, request, placement, writing.caller);
  if (namesake) {
    if (!isPeer(namesake) && !request.supersede)
      writing.transaction.warnings.push(
        "No project was named, so the only entry with this title and type was taken; if that is another project's fact, restore it with history and pass project.",
      );
    const keepsNoProject = placement.isDefaulted && namesake.part_of.length === 0;
    const old = entryToChange(writing, namesake, expected_version);
    return update(writing, old, { ...requestFor(old), ...(keepsNoProject && { project: "" }) });
  }

  if (request.project !== "" || !writing.caller.project) refuseWithoutProject(catalog, type, placement);
  const body = request.content;
  if (!body?.trim()) throw incomplete(request);
  if (expected_version)
    throw toolError(
      "version_conflict",
      "No entry has this title any more",
      "pass entry_id, or leave out expected_version to create it",
    );
  const inherited = (key: "commands" | "applies_to") => [
    ...new Set(writing.replaced.flatMap((old) => (mayAct(writing.knowledge, old) && old[key]) || [])),
  ];
  const draft = {
    title,
    type,
    body,
    tags,
    cues: request.cues,
    evidence: request.evidence,
    commands: request.commands ?? inherited("commands"),
    applies_to: request.applies_to ?? inherited("applies_to"),
    private: secrecy,
    valid_at: request.valid_at,
    ...placement,
  };
  guardSecrets(writing, draft);
  if (!request.force) {
    const twin = rulesOf(catalog.schema, type).membership_target && hubForResource(catalog, draft.resource);
    if (twin && !writing.replaced.includes(twin)) throw duplicateError([{ entry: twin, score: 1 }]);
    // Hubs are told apart by their resource: two services may well be described in the same words.
    if (probing && twin === false) await refuseDuplicate(writing, probing, draft, isPeer);
  }
  const handWritten = namesakes.find((entry) => entry.type === type && isPeer(entry));
  if (handWritten)
    writing.transaction.warnings.push(
      advising(
        writing.caller,
        `${handWritten.key} goes by the same title, and stays as it is`,
        `to change it, pass ${handWritten.id} as entry_id`,
      ),
    );
  const record = await recordAfterWrite(writing, draft, true);
  const distinct = await marksOnParts(writing, probing, draft, root);
  return { outcome: await create(writing, { ...draft, ...record, distinct }, root) };
}
