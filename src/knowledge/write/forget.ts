import { sparse } from "../../base/sparse.ts";
import { plural } from "../../base/text.ts";
import { type Entry, named } from "../../entry/entry.ts";
import { rootOf, shownPathOf } from "../../store/root.ts";
import {
  adrPredecessorsOf,
  adrSuccessorOf,
  latestOf,
  lineageOf,
  predecessorsOf,
  resolveEntry,
  successorOf,
} from "../catalog/index.ts";
import { watchDependents } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { backLinks } from "../link-graph.ts";
import { type Caller, membersOf } from "../projects/index.ts";
import { lastKeyOf } from "../read/index.ts";
import { refuseInCheckout } from "../roots/index.ts";
import { noteOf, staleList } from "./amend.ts";
import { type ChainLinks, fieldsForLinks, hasLinks } from "./chain-place.ts";
import { dropConfirmations } from "./confirmation.ts";
import type { WriteContext } from "./context.ts";
import { refuseOtherVersion, refusePinned } from "./guards.ts";
import { eraseTraces, idToPurge, warnOfLostId } from "./purge.ts";

const LISTED = 20;

export async function forget(
  knowledge: Knowledge,
  { entry_id, purge, expected_version }: { entry_id: string; purge?: boolean; expected_version?: string },
  caller: Caller,
) {
  // A purge cannot be undone, so it must know of a copy that the watcher has yet to report.
  if (purge) await knowledge.rescan();
  return knowledge.write(async (transaction) => {
    const { catalog } = knowledge;
    const id = purge ? await idToPurge(knowledge, transaction, entry_id) : resolveEntry(catalog, entry_id).id;
    const entry = catalog.get(id);
    if (entry) {
      transaction.read(entry);
      refuseOtherVersion(entry, expected_version);
    }
    if (purge) warnOfLostId(knowledge, transaction, id);
    const details = entry && (await remove({ knowledge, transaction, caller }, entry));
    if (purge && !rootOf(entry?.key ?? lastKeyOf(knowledge, id) ?? "").isPrivate) {
      transaction.warnings.push(
        "If it was committed, git's history still has it, here, on other branches and on the remote; revoke any credential in it.",
      );
    }
    if (purge) await eraseTraces(knowledge, transaction, id);
    const { notes = [], ...lists } = details ?? {};
    const warning = [...notes, ...transaction.warnings].join(" ");
    return { success: true, id, ...sparse({ warning, ...lists }) };
  });
}

export async function remove(writing: WriteContext, target: Entry) {
  // Without its project, a rule would hold everywhere.
  for (const entry of [target, ...membersOf(writing.knowledge.catalog, target)]) refusePinned(writing, entry);
  const entry = await mendChain(writing, target);
  const { knowledge, transaction, caller } = writing;
  const { catalog } = knowledge;
  refuseInCheckout(entry.key);
  transaction.read(entry);
  // One hub's files in other shared repositories are the same project, not stray copies.
  const copies = catalog
    .copiesOf(entry.id)
    .filter(
      ({ key, declaresId }) => declaresId && (!catalog.isHub(entry) || rootOf(key) === rootOf(entry.key)),
    );
  const incoming = [...new Set(backLinks(catalog, entry).map((relation) => relation.entry))];
  const members = membersOf(catalog, entry).length;
  // What ADRs say of each other in their own words is left as it is.
  const byAdrs = [adrSuccessorOf(catalog, entry), ...adrPredecessorsOf(catalog, entry)];
  const [successor] = [successorOf(catalog, entry)].filter((other) => !byAdrs.includes(other));
  const predecessors = predecessorsOf(catalog, entry).filter((other) => !byAdrs.includes(other));
  const nowStale = watchDependents(catalog, entry, caller.project);

  // In this order, the chain has exactly one current entry after a crash at any step.
  if (successor)
    for (const earlier of predecessors) await relink(writing, earlier, { superseded_by: successor.id });
  await transaction.delete(entry, noteOf(writing, "deleted"));
  await dropConfirmations(writing, entry);
  for (const copy of copies) await transaction.retireId(entry.id, copy);
  await transaction.tidy("update the rest of its chain", async () => {
    if (successor) await relink(writing, successor, { supersedes: predecessors[0]?.id ?? "" });
    else for (const earlier of predecessors) await relink(writing, earlier, { superseded_by: "" });
  });

  const twin = catalog.get(entry.id);
  const notes = [
    incoming.length > 0 && `${plural(incoming.length, "entry links", "entries link")} to it; see incoming.`,
    members > 0 &&
      `It had ${plural(members, "member")}, which stay; move them with remember (entry_id, part_of).`,
    !successor && predecessors[0] && `${predecessors[0].id}, which it superseded, is current again.`,
    twin && `${shownPathOf(twin)} has the same id, and stays.`,
    ...copies
      .slice(0, LISTED)
      .map(
        ({ key }) =>
          `${key} is a copy with the same id written in it, and stays as ${catalog.byKey.get(key)?.id}.`,
      ),
  ];
  return {
    notes: notes.filter(Boolean),
    incoming: incoming.slice(0, LISTED).map(named),
    now_stale: staleList(nowStale()),
  };
}

/**
 * A crash in an earlier `remove` may have left a link that skips an entry, or one to a deleted entry. Neither does
 * harm until another entry is taken out, which could then split the chain. Returns the entry as it is afterwards.
 */
async function mendChain(writing: WriteContext, entry: Entry): Promise<Entry> {
  const { catalog } = writing.knowledge;
  for (const member of lineageOf(catalog, latestOf(catalog, entry))) {
    const earlier = predecessorsOf(catalog, member).find(({ id }) => id === member.supersedes);
    const named = catalog.get(earlier?.superseded_by);
    if (earlier && named && named.id !== member.id && lineageOf(catalog, named).includes(member))
      await relink(writing, earlier, { superseded_by: member.id });
  }
  const current = () => catalog.byKey.get(entry.key) ?? entry;
  const [earlier] = predecessorsOf(catalog, current());
  if (earlier && entry.supersedes && !catalog.get(entry.supersedes) && successorOf(catalog, current()))
    await relink(writing, current(), { supersedes: earlier.id });
  return current();
}

export async function relink(writing: WriteContext, entry: Entry, links: ChainLinks) {
  if (hasLinks(entry, links)) return;
  const fields = fieldsForLinks(writing.knowledge.catalog, entry, links);
  await writing.transaction.change(entry, { fields }, noteOf(writing, "relinked"));
}
