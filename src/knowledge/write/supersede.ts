import { folderOf } from "../../base/paths.ts";
import { isoSecond } from "../../base/time.ts";
import type { Entry } from "../../entry/entry.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import { watchDependents } from "../doubts/index.ts";
import { textFingerprint } from "../similar/index.ts";
import { type Amendment, changedFields, createHub, guardSecrets, noteOf, type Outcome } from "./amend.ts";
import { recordAfterWrite } from "./anchors.ts";
import { checkedAfterWrite } from "./checked.ts";
import type { WriteContext } from "./context.ts";
import { refusePrivateTitles } from "./private-links.ts";
import { stampReferenced } from "./references.ts";

/** Writes a new entry in place of `old`. It starts from the old file, so that unknown keys carry over. */
export async function supersede(writing: WriteContext, old: Entry, amendment: Amendment): Promise<Outcome> {
  const { knowledge, transaction, caller } = writing;
  const { body = old.body, refresh = false } = amendment;
  const changed = changedFields(old, amendment.fields);
  // Idempotent: retrying a supersede that succeeded must not lengthen the chain.
  if (body === old.body && Object.keys(changed).length === 0) return { entry: old, action: "unchanged" };
  guardSecrets(writing, { ...changed, body }, old);
  refusePrivateTitles(knowledge.catalog, { ...old, ...changed, body }, old);

  const id = crypto.randomUUID();
  const title = changed.title ?? old.title;
  // Beside the old file, where its relative links and images lead to the same things.
  const key = transaction.keyFor(title, id, rootOf(old.key), folderOf(pathInRoot(old.key)));
  const created = isoSecond();
  const fields = {
    // An ADR's type is inferred from its text, which the new text may not repeat.
    ...(old.isAdr && { type: old.type }),
    ...changed,
    id,
    title,
    supersedes: old.id,
    superseded_by: "",
    valid_at: amendment.fields.valid_at || created,
    created,
    updated: "",
    deprecated: "",
    // Its verdicts hold for as long as the text does.
    ...(textFingerprint({ title, body }) !== textFingerprint(old) && { distinct: {} }),
    source: writing.source ?? caller.name ?? "",
    checked: checkedAfterWrite(knowledge.catalog, { ...old, ...changed, key, body }, refresh, caller.project),
    ...(await recordAfterWrite(writing, { ...old, ...changed, body }, refresh, old)),
  };
  const bytes = transaction.render(old, { fields, body });
  const nowStale = watchDependents(knowledge.catalog, old, caller.project);
  await createHub(writing, amendment.newHub, old.key);
  const entry = await transaction.put(key, bytes, noteOf(writing, "created"));
  await transaction.tidy("mark the old file as superseded", () =>
    transaction.change(old, { fields: { superseded_by: id } }, noteOf(writing, "superseded")),
  );
  await stampReferenced(knowledge, transaction, entry);
  return { entry, action: "superseded", nowStale: nowStale() };
}
