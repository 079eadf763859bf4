import { isoSecond } from "../../base/time.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import { renderNew } from "../../entry/render.ts";
import { type Root, rootOf } from "../../store/root.ts";
import { watchDependents } from "../doubts/index.ts";
import { createHub, noteOf, type Outcome } from "./amend.ts";
import { checkedAfterWrite } from "./checked.ts";
import { sessionOf } from "./one-go.ts";
import type { Placement } from "./placement.ts";
import { refusePrivateTitles } from "./private-links.ts";
import { stampReferenced } from "./references.ts";
import { type Replacing, refuseReplacement, retire } from "./replace.ts";

type Draft = Fields & Placement & Pick<Entry, "title" | "type" | "body">;

/** Writes a new entry into `root`. */
export async function create(writing: Replacing, draft: Draft, root: Root): Promise<Outcome> {
  const { knowledge, transaction, caller } = writing;
  const { catalog } = knowledge;
  const id = crypto.randomUUID();
  const key = transaction.keyFor(draft.title, id, root);
  refusePrivateTitles(catalog, { ...draft, key, source: writing.source });
  const checked = checkedAfterWrite(catalog, { ...draft, key }, true, caller.project);
  // A shared file must not name a private entry.
  const first = writing.replaced.find((old) => root.isPrivate || rootOf(old.key) === root);
  const source = writing.source ?? caller.name;
  const created = isoSecond();
  const bytes = renderNew(
    { ...draft, id, supersedes: first?.id, checked, created, valid_at: draft.valid_at || created, source },
    draft.body,
  );
  for (const old of writing.replaced) refuseReplacement(catalog, old, { ...draft, id, key });
  const nowStale = first && watchDependents(catalog, first, caller.project);
  await createHub(writing, draft.newHub, key);
  const entry = await transaction.put(key, bytes, {
    ...noteOf(writing, "created"),
    session: sessionOf(writing),
  });
  await stampReferenced(knowledge, transaction, entry);
  return retire(writing, { entry, action: "created", nowStale: nowStale?.() }, "superseded");
}
