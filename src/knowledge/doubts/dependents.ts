import type { Entry } from "../../entry/entry.ts";
import { weightOf } from "../../entry/schema.ts";
import type { CurrentProject } from "../../git/repository.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import { linksIn } from "../link-graph.ts";
import { DoubtView } from "./view.ts";

/**
 * Call it before a change to `entry`; the function that it returns, called afterwards, lists the
 * entries that the change made stale.
 */
export function watchDependents(catalog: Catalog, entry: Entry, project?: CurrentProject): () => Entry[] {
  const relying = (target: Entry) =>
    linksIn(catalog, target, (link) => weightOf(catalog.schema, link) > 0).map((relation) => relation.entry);
  const direct = [...new Set(relying(entry))].filter((other) => isCurrent(catalog, other));
  const before = new DoubtView({ catalog, project });
  const fresh = [...new Set([...direct, ...direct.flatMap(relying)])].filter(
    (other) => !before.staleOf(other),
  );
  return () => {
    const after = new DoubtView({ catalog, project });
    return fresh
      .flatMap(({ key }) => catalog.byKey.get(key) ?? [])
      .filter((other) => other.key !== entry.key && after.staleOf(other));
  };
}
