import { LISTED, toReview } from "../../knowledge/doctor/index.ts";
import { comparison, syncConflicts } from "../../knowledge/read/index.ts";
import type { Store } from "../../operations/operation.ts";
import { creationOf, editorsOf } from "../../sync/conflict-authors.ts";
import { previewResolution } from "../../sync/conflicts.ts";

/** Each conflict with who wrote each side, and as its diff what choosing the other side would change. */
export async function conflictsToReview(store: Store) {
  const { catalog } = store.knowledge;
  const all = syncConflicts(catalog);
  const conflicts = [];
  for (const { kind, kept, other } of all.slice(0, LISTED)) {
    const [byKept, byOther] = await (kind === "edit"
      ? editorsOf(store, kept, other)
      : Promise.all([creationOf(store, kept), creationOf(store, other)]));
    const resolved = kind === "edit" ? await previewResolution(store, kept, other) : undefined;
    conflicts.push({
      kind,
      kept: { ...toReview(catalog, kept), ...byKept },
      other: { ...toReview(catalog, other), ...byOther },
      ...comparison(catalog, kept, resolved ?? other),
    });
  }
  return { total: all.length, conflicts };
}
