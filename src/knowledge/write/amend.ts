import { sparse } from "../../base/sparse.ts";
import { isoSecond } from "../../base/time.ts";
import { deprecationText } from "../../entry/deprecation.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { FIELD_KEYS, type Fields, sameValue } from "../../entry/fields.ts";
import { withoutInlineTags } from "../../entry/inline-tags.ts";
import { refuseNewSecrets, textOf } from "../../entry/new-secrets.ts";
import { refuseBroken, renderNew } from "../../entry/render.ts";
import { Root, rootOf, shownPathOf } from "../../store/root.ts";
import { refuseSuperseded, resolveEntry } from "../catalog/index.ts";
import { watchDependents } from "../doubts/index.ts";
import type { ChangeNote } from "../files/index.ts";
import { advising, type PlannedHub, writerOf } from "../projects/index.ts";
import { refuseInCheckout } from "../roots/index.ts";
import { recordAfterWrite } from "./anchors.ts";
import { checkedAfterWrite } from "./checked.ts";
import { confirmationsOf, dropConfirmations, writeConfirmation } from "./confirmation.ts";
import type { WriteContext } from "./context.ts";
import { refuseOtherVersion, refusePinned } from "./guards.ts";
import { refusePrivateTitles } from "./private-links.ts";
import { stampReferenced } from "./references.ts";
import { stillStale, warningsFor } from "./warnings.ts";

export interface Amendment {
  /** Only the keys to change. */
  fields: Fields;
  body?: string;
  /** Record new fingerprints in `checked` and `anchors`, which clears staleness. */
  refresh?: boolean;
  newHub?: PlannedHub;
  titleFollows?: boolean;
}

export interface Outcome {
  entry: Entry;
  action: string;
  nowStale?: Entry[];
}

const LISTED_STALE = 50;

export function entryToChange(
  writing: WriteContext,
  target: string | Entry,
  expectedVersion?: string,
): Entry {
  const entry = entryAsItIs(writing, target, expectedVersion);
  refusePinned(writing, entry);
  return entry;
}

/** The entry that a write names, as its file is now. By itself, only for bookkeeping that a pinned entry takes too. */
export function entryAsItIs(
  { knowledge, transaction }: WriteContext,
  target: string | Entry,
  expectedVersion?: string,
): Entry {
  const entry = typeof target === "string" ? resolveEntry(knowledge.catalog, target) : target;
  refuseInCheckout(entry.key);
  transaction.read(entry);
  refuseBroken(entry, shownPathOf(entry));
  refuseSuperseded(knowledge.catalog, entry);
  refuseOtherVersion(entry, expectedVersion);
  return entry;
}

/** Changes an entry in place, unless nothing differs. */
export async function amend(
  writing: WriteContext,
  old: Entry,
  amendment: Amendment,
  action = "updated",
): Promise<Outcome> {
  const { knowledge, transaction, caller } = writing;
  const { body = old.body, refresh = false, titleFollows } = amendment;
  const fields = changedFields(old, amendment.fields);
  const checked = checkedAfterWrite(knowledge.catalog, { ...old, ...fields, body }, refresh, caller.project);
  const differs = body !== old.body || Object.keys(fields).length > 0;
  if (!differs && !refresh && !writing.evidence?.length) return { entry: old, action: "unchanged" };
  const { anchors, ...dropped } = await recordAfterWrite(writing, { ...old, ...fields, body }, refresh, old);
  if (!differs && sameValue(checked, old.checked) && sameValue(anchors, old.anchors))
    return { entry: old, action: "unchanged" };

  const confirmations = differs ? undefined : confirmationsOf(knowledge, old);
  if (confirmations) {
    const note = noteOf(writing, action);
    return {
      entry: await writeConfirmation(writing, confirmations, old, { anchors, checked }, note),
      action,
    };
  }

  guardSecrets(writing, { ...fields, body }, old);
  refusePrivateTitles(knowledge.catalog, { ...old, ...fields, body }, old);
  const bytes = transaction.render(old, {
    fields: { ...fields, ...dropped, checked, anchors, updated: isoSecond() },
    body,
    titleFollows,
  });
  const nowStale = watchDependents(knowledge.catalog, old, caller.project);
  await createHub(writing, amendment.newHub, old.key);
  const entry = await transaction.put(old.key, bytes, noteOf(writing, action), old);
  await dropConfirmations(writing, old);
  await stampReferenced(knowledge, transaction, entry);
  return { entry, action, nowStale: nowStale() };
}

/** The fields that differ from the entry's. So an inferred value, such as an inline tag, is not copied into the YAML. */
export function changedFields(old: Entry, given: Fields): Fields {
  const own = { ...old, type: old.lacksType ? undefined : old.type, tags: withoutInlineTags(old, old.tags) };
  const fields = { ...given, tags: given.tags && withoutInlineTags(old, given.tags) };
  const keys = FIELD_KEYS.filter((key) => fields[key] !== undefined && !sameValue(fields[key], own[key]));
  return Object.fromEntries(keys.map((key) => [key, fields[key]]));
}

export function guardSecrets(
  { knowledge, reason, source }: WriteContext,
  text: Fields & { body: string },
  old?: Entry,
): void {
  if (!knowledge.options.allowSecrets) refuseNewSecrets([textOf(text), reason, source], old);
}

/** Creates the hub beside its member, whose file is at `memberKey`. A checkout's hub is in the user's own store. */
export async function createHub(
  writing: WriteContext,
  hub: PlannedHub | undefined,
  memberKey: string,
): Promise<void> {
  if (!hub) return;
  const { transaction } = writing;
  const { id, title } = hub.fields;
  guardSecrets(writing, { ...hub.fields, body: "" });
  await transaction.put(
    transaction.keyFor(title, id, rootOf(memberKey).isInCheckout ? Root.OWN : rootOf(memberKey)),
    renderNew(hub.fields, hub.body),
    noteOf(writing, "created"),
  );
}

export function noteOf({ caller, source, reason }: WriteContext, action: string): ChangeNote {
  return {
    action,
    source: source || caller.name,
    writer: writerOf(caller),
    reason: reason ? deprecationText(reason) : undefined,
  };
}

/** The result of a write. `advise` adds warnings on the content, for writes that supplied some. */
export function resultOf(
  { knowledge, transaction, caller }: WriteContext,
  { entry, action, nowStale = [] }: Outcome,
  advise = true,
) {
  const advice = advise && action !== "unchanged" ? warningsFor(knowledge.catalog, entry, caller) : [];
  const stale = knowledge.doubts.withoutCode(caller).staleOf(entry);
  // Whether its file is missing is for the code check to say, which knows of branches.
  const because = stale?.because.filter(({ reason }) => reason !== "missing" || !entry.anchors) ?? [];
  if (because.length) advice.push(stillStale({ because }, caller));
  if (entry.deprecated && (action === "updated" || action === "restored"))
    advice.push(
      advising(
        caller,
        "It is deprecated, so search and list leave it out",
        "if it holds now, confirm it with review",
      ),
    );
  return {
    ...named(entry),
    action,
    size: Buffer.byteLength(entry.body),
    version: entry.version,
    ...sparse({ warnings: [...transaction.warnings, ...advice], now_stale: staleList(nowStale) }),
  };
}

export function staleList(entries: Entry[]): { id: string; title: string }[] {
  return entries.slice(0, LISTED_STALE).map(named);
}
