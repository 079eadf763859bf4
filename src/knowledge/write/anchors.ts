import { type AnchorRecord, hasAnchors } from "../../entry/anchors.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { codeCause, explain, explainUnchecked, textToCheck } from "../doubts/index.ts";
import { checkedProjectOf, currentHub, projectScope } from "../projects/index.ts";
import type { WriteContext } from "./context.ts";
import { isInCurrentProject } from "./placement.ts";
import { stillStale } from "./warnings.ts";

type Draft = Pick<Entry, "title" | "body" | "type" | "part_of" | "resource">;

/** `anchors` after a write. They stay as they are unless the writer has a checkout of the entry's project. */
export async function anchorsAfterWrite(
  { knowledge: { catalog }, caller, recorder, transaction }: WriteContext,
  draft: Draft,
  isRenewed: boolean,
  old?: Entry,
): Promise<AnchorRecord | undefined> {
  const project = checkedProjectOf(caller);
  const inScope = projectScope(catalog, currentHub(catalog, project));
  const { part_of } = draft;
  // A hub that this write creates is not in the catalog yet.
  const isOwn =
    isInCurrentProject(catalog, part_of, project) ||
    (part_of.some((id) => catalog.get(id)) && inScope({ ...old, ...draft } as Entry));
  const text = textToCheck(catalog, { ...draft, anchors: old?.anchors });
  if (!recorder || (part_of.length > 0 && !isOwn)) return old?.anchors;
  const note = { id: old?.id ?? "", version: "", ...text, date: old ? dateOf(old) : Date.now(), isOwn };
  const { anchors, gone = [], unchecked } = await recorder(note, isRenewed);
  if (unchecked && hasAnchors(anchors))
    transaction.warnings.push(
      `Its record of the code is not renewed, as ${explainUnchecked(unchecked)}; "inkwell check" says more. Confirm it once that is mended.`,
    );
  const stale = { because: gone.map(codeCause) };
  if (gone.length && !isRenewed) transaction.warnings.push(stillStale(stale, caller));
  else if (gone.length && draft.body !== old?.body)
    transaction.warnings.push(
      `New content clears the stale mark, but ${explain(stale)}; correct that too, unless you name it on purpose.`,
    );
  return anchors;
}
