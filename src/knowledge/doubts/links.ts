import { round } from "../../base/sparse.ts";
import type { Entry } from "../../entry/entry.ts";
import { cachedByRevision, latestOf } from "../catalog/index.ts";
import { resolveLink } from "../link-graph.ts";
import { code } from "./code.ts";
import { dependenciesOf, GONE, recorded, stateOf } from "./fingerprints.ts";
import type { Context, Kind } from "./kind.ts";
import { resource } from "./resource.ts";
import { type Cause, type Doubt, scoreOf } from "./wording.ts";

export const CONFLICT_LINK = "conflicts_with";

/** `head` is the current version of the link's target. */
type LinkDoubt = Extract<Doubt, { kind: "link" }> & { head?: Entry };

/** An entry that it relies on has changed, is retired or gone, or is stale itself; or it is a sync conflict. */
export const links: Kind = { of: (entry, context) => linkDoubts(entry, context, true) };

/** With `spreads`, the staleness of a target counts too, at half strength. Stopping there makes cycles safe. */
function linkDoubts(entry: Entry, context: Context, spreads: boolean): LinkDoubt[] {
  const { catalog } = context;
  const doubts: LinkDoubt[] = [];
  for (const { id, weight, target } of dependenciesOf(catalog, entry)) {
    const head = target && latestOf(catalog, target);
    if (head === entry) continue;
    const direct = directCause(recorded(entry, id), id, target, head);
    const share = direct
      ? 1
      : head && spreads && !head.deprecated
        ? scoreOfTarget(head, entry, context) / 2
        : 0;
    const cause = direct ?? { id, title: target?.title ?? id, reason: "stale" };
    if (share > 0) doubts.push({ kind: "link", cause, weight: weight * share, head });
  }
  for (const link of entry.links) {
    const rival = link.type === CONFLICT_LINK && resolveLink(catalog, entry, link);
    if (rival)
      doubts.push({
        kind: "link",
        cause: { id: rival.id, title: rival.title, reason: "conflict" },
        weight: 1,
      });
  }
  return doubts;
}

/** Why a target is not as it was recorded, if it is not. `head` is the last of its chain. */
function directCause(known: string | undefined, id: string, target?: Entry, head?: Entry): Cause | undefined {
  // Test `known` first, to avoid hashing.
  if (known && known === stateOf(target, head)) return undefined;
  if (!target || !head) return { id, title: id, reason: "gone" };
  const { title } = target;
  if (head !== target) return { id, title, reason: "superseded", superseded_by: head.id };
  if (target.deprecated) return { id, title, reason: "deprecated" };
  return known && known !== GONE ? { id, title, reason: "changed" } : undefined;
}

interface Score {
  total: number;
  byHead: Map<Entry | undefined, LinkDoubt[]>;
}

/** Many entries may rely on one, which is then scored once for a call. */
const scoresOf = cachedByRevision(() => new WeakMap<Context, Map<Entry, Score>>());

/** The score of an entry that `origin` relies on, less the part that `origin` itself causes. */
function scoreOfTarget(target: Entry, origin: Entry, context: Context): number {
  const scores = scoresOf(context.catalog).get(context) ?? new Map<Entry, Score>();
  scoresOf(context.catalog).set(context, scores);
  let score = scores.get(target);
  if (!score) {
    const own = linkDoubts(target, context, false);
    const total = scoreOf([...own, ...resource.of(target, context), ...code.of(target, context)]);
    score = { total, byHead: Map.groupBy(own, ({ head }) => head) };
    scores.set(target, score);
  }
  return round(score.total - scoreOf(score.byHead.get(origin) ?? []), 9);
}

/** The entries whose new text puts this one in doubt, directly or through another. */
export function correctionsOf(entry: Entry, context: Context, spreads = true): Entry[] {
  const { catalog } = context;
  return linkDoubts(entry, context, spreads).flatMap(({ cause: { id, reason, superseded_by } }) => {
    const source = catalog.get(superseded_by ?? id);
    if (!source || source.deprecated) return [];
    return reason === "stale" ? correctionsOf(latestOf(catalog, source), context, false) : [source];
  });
}
