import { sparse } from "../../base/sparse.ts";
import type { Entry } from "../../entry/entry.ts";
import { rootOf, sourcePathOf } from "../../store/root.ts";
import type { Knowledge } from "../knowledge.ts";

/** Where an entry comes from, unless that is the user's own store. It goes by the file's place, never by its text. */
export function originOf({ memory }: Knowledge, entry: Entry): { repo?: string; source_file?: string } {
  if (memory?.isStandIn(entry)) return {};
  const repo = rootOf(entry.key).label;
  return sparse({ repo, source_file: sourcePathOf(entry) });
}

/** Who wrote the entry. A checkout's file can name anyone, so unless this store's log agrees, that is only a claim. */
export function sourceOf(
  { history }: Knowledge,
  { id, key, source }: Pick<Entry, "id" | "key" | "source">,
): string | undefined {
  if (!source || !rootOf(key).isInCheckout) return source;
  const isLogged = history.changes(id).some((change) => change.key === key && change.source === source);
  return isLogged ? source : `a file in the repository, which says: ${source}`;
}
