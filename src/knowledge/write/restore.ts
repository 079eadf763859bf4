import { InkwellError, invalid, toolError } from "../../base/errors.ts";
import { describeFile, type Entry } from "../../entry/entry.ts";
import { withoutInlineTags } from "../../entry/inline-tags.ts";
import { parseFile } from "../../entry/parse.ts";
import { renderChange } from "../../entry/render.ts";
import { pathInRoot, Root, rootOf } from "../../store/root.ts";
import { type Catalog, latestOf, successorOf } from "../catalog/index.ts";
import { watchDependents } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";
import {
  findVersion,
  hasOverwritten,
  hasReusedId,
  isPrivateDraft,
  lastKeyOf,
  type Version,
  versionsOf,
} from "../read/index.ts";
import { noteOf, type Outcome, resultOf } from "./amend.ts";
import { type ChainLinks, hasLinks, placeInChain, releasedBy } from "./chain-place.ts";
import { undoConfirmation } from "./confirmation.ts";
import type { WriteContext } from "./context.ts";
import { relink, remove } from "./forget.ts";
import { refuseOtherVersion, refusePinned } from "./guards.ts";
import { withLinkedNames } from "./linked-names.ts";
import { isReferenced } from "./references.ts";
import { lastReplacements, unlink } from "./replace.ts";
import { supersede } from "./supersede.ts";
import { isOwn, undoKeepingLater, undoLoss, warnOfDroppedText } from "./undo.ts";

interface RestoreRequest {
  id: string;
  version?: string;
  /** The entry's version now. A forgotten entry passes only if this is the version being restored. */
  expected_version?: string;
}

/** Writes an earlier version back as a new change, adding only what links need. With none named, it undoes the last one. */
export function restore(
  knowledge: Knowledge,
  { id, version: wanted, expected_version }: RestoreRequest,
  caller: Caller,
  others: Version[] = [],
) {
  return knowledge.write(async (transaction) => {
    const because = (reason: string) => ({ knowledge, transaction, caller, reason });
    const lastKey = lastKeyOf(knowledge, id);
    const occupant = lastKey && knowledge.files.isDirect(lastKey) ? transaction.entryAt(lastKey) : undefined;
    const known = knowledge.catalog.get(id);
    if (known) {
      transaction.read(known);
      refuseOtherVersion(known, expected_version);
      refusePinned(because(""), latestOf(knowledge.catalog, known));
    }
    if (known && (wanted ?? known.version) === known.version) {
      const writing = because("Undid a confirmation");
      const entry = await undoConfirmation(writing, known, noteOf(writing, "restored"));
      if (entry) return resultOf(writing, { entry, action: "restored" }, false);
    }
    const replaced = known && !wanted ? lastReplacements(knowledge, known) : [];
    if (known && replaced.length > 0) {
      const writing = because("Undid a replacement");
      for (const old of replaced) await unlink(writing, old);
      const entry = knowledge.catalog.get(replaced[0]?.id) ?? known;
      return resultOf(writing, { entry, action: "restored" }, false);
    }
    const undone = known && !wanted && lastSupersede(knowledge, known, caller);
    if (undone) {
      const writing = because("Undid a supersede");
      await remove(writing, undone.successor);
      transaction.warnings.push(`Its successor ${undone.successor.id} is forgotten; history can restore it.`);
      const entry = knowledge.catalog.get(undone.old.id) ?? undone.old;
      return resultOf(writing, { entry, action: "restored" }, false);
    }
    const [last] = knowledge.history.changes(id);
    // A private copy would take the id of the team's entry once that is back.
    if (!known && !wanted && last?.action === "shared")
      throw toolError(
        "invalid",
        "The entry was not deleted but moved to a repository",
        "go to a branch that has it. If it is lost there, pass its version",
      );
    const versions = versionsOf(knowledge, id, others);
    if (known && !wanted && versions[1]?.action === "deleted" && hasReusedId(knowledge, known))
      throw toolError(
        "ambiguous",
        `The history under this id is that of a forgotten note, and not of ${known.key}`,
        "to put its text in that file all the same, pass its version",
      );
    const damaged = !known && occupant && hasOverwritten(occupant, last) ? occupant : undefined;
    const undoing = { knowledge, transaction, caller };
    const isLost = !known && last && last.action !== "deleted";
    const undo = wanted
      ? undefined
      : known
        ? await undoKeepingLater(undoing, known)
        : isLost
          ? await undoLoss(undoing, last, damaged)
          : undefined;
    const name = undo?.version ?? wanted ?? versionBefore(versions, known);
    if (!name)
      throw toolError("not_found", "The entry has no earlier version", "use forget to undo its creation");
    const { version, bytes, home } = undo ? { ...undo, home: undefined } : await findVersion(versions, name);
    if (!known && expected_version && expected_version !== version)
      throw new InkwellError(
        "version_conflict",
        `The entry has been forgotten since version ${expected_version}; leave out expected_version to restore it all the same.`,
        { reason: "entry_forgotten" },
      );
    refusePrivateDraft(knowledge, id, version);
    if (known && !caller.lacksTools && parseFile(bytes).fields.inkwell_pinned && !known.inkwell_pinned)
      throw invalid(
        `Version ${version} was pinned, and only the user pins; ask the user to restore it in the dashboard.`,
      );
    const writing = because(undo?.reason ?? `Restored version ${version}`);
    const outcome = known
      ? await overwrite(writing, known, bytes)
      : await recreate(writing, id, bytes, lastKey ?? home, damaged);
    return resultOf(writing, outcome, false);
  });
}

function refusePrivateDraft(knowledge: Knowledge, id: string, version: string): void {
  if (isPrivateDraft(knowledge, id, version))
    throw toolError(
      "invalid",
      `Version ${version} was private, and the entry is shared now`,
      "to share that text, read it with history and store it with remember",
    );
}

/** The version that the last change replaced or, failing that, the newest one that is not current. */
function versionBefore(versions: Version[], current: Entry | undefined): string | undefined {
  const [newest] = versions;
  const replaced = newest?.version === current?.version ? newest?.previous : undefined;
  return replaced && replaced !== current?.version
    ? replaced
    : versions.find(({ version }) => version !== current?.version)?.version;
}

/** The old and the new entry, if `entry` is one of them and the caller's supersede was the last change to both. */
function lastSupersede({ catalog, history }: Knowledge, entry: Entry, caller: Caller) {
  const successor = successorOf(catalog, entry) ?? entry;
  const old = successor === entry ? catalog.get(entry.supersedes) : entry;
  const [last] = history.changes(successor.id);
  const isAsCreated = last?.action === "created" && last.version === successor.version && isOwn(last, caller);
  return old && isAsCreated && !successorOf(catalog, successor) ? { old, successor } : undefined;
}

async function overwrite(writing: WriteContext, entry: Entry, bytes: Buffer): Promise<Outcome> {
  const { knowledge, transaction, caller } = writing;
  const { catalog } = knowledge;
  if (successorOf(catalog, entry)) {
    // A superseded entry is read-only, so the old text is added as the newest entry of its chain.
    const earlier = describeFile(parseFile(bytes), entry.key);
    const { title, type, part_of, resource = "", body } = earlier;
    const tags = withoutInlineTags(earlier, earlier.tags);
    return supersede(writing, latestOf(catalog, entry), {
      fields: { title, tags, type, part_of, resource },
      body,
      refresh: true,
    });
  }
  // Keep today's chain links, which may have changed since that version.
  const links = { supersedes: entry.supersedes ?? "", superseded_by: entry.superseded_by ?? "" };
  const named = withLinkedNames(catalog, entry, bytes, entry);
  const restored = withIdAndLinks(catalog, named, entry.id, entry.key, links);
  if (restored.equals(transaction.read(entry))) return { entry, action: "unchanged" };
  const nowStale = watchDependents(catalog, entry, caller.project);
  const written = await transaction.put(entry.key, restored, noteOf(writing, "restored"), entry);
  return { entry: written, action: "restored", nowStale: nowStale() };
}

/** Writes the entry at its `last` key, over a `damaged` file there. If another entry has that key, it goes beside it. */
async function recreate(
  writing: WriteContext,
  id: string,
  bytes: Buffer,
  last: string | undefined,
  damaged?: Entry,
): Promise<Outcome> {
  const { knowledge, transaction } = writing;
  const { files } = knowledge;
  const data = describeFile(parseFile(bytes), last ?? "");
  const isReachable = last !== undefined && files.covers(last) && files.isDirect(last);
  const isFree = isReachable && (damaged || !files.read(last));
  const key = isFree ? last : transaction.keyFor(data.title, id, isReachable ? rootOf(last) : Root.OWN);
  if (isFree) await transaction.reviveId(id, key);
  const { earlier, later } = placeInChain(knowledge, id);
  const others = releasedBy(knowledge, id).filter((released) => released !== earlier);
  const links = { ...(earlier && { supersedes: earlier.id }), ...(later && { superseded_by: later.id }) };
  const [change] = knowledge.history.changes(id);
  const newest = change && knowledge.history.copyOf(id, change.version)?.read();
  const named = withLinkedNames(
    knowledge.catalog,
    { id, key },
    bytes,
    newest && describeFile(parseFile(newest), key),
  );
  const entry = await transaction.put(
    key,
    withIdAndLinks(knowledge.catalog, named, id, key, links),
    noteOf(writing, "restored"),
    // Its copy is kept under the entry's id, where an undo and a purge look for it.
    damaged && { ...damaged, id },
  );
  if (damaged) warnOfDroppedText(writing, damaged, bytes);
  await transaction.tidy("update the rest of its chain", async () => {
    if (later) await relink(writing, later, { supersedes: id });
    for (const old of earlier ? [earlier, ...others] : others)
      await relink(writing, old, { superseded_by: id });
  });
  return { entry, action: "restored" };
}

/** Updates an old version's id and chain links. It may lack an id only at its old path, if nothing refers to it. */
function withIdAndLinks(catalog: Catalog, bytes: Buffer, id: string, key: string, links: ChainLinks): Buffer {
  const path = pathInRoot(key);
  const file = parseFile(bytes);
  const holdsId =
    catalog.identity.claimOf(key, file.fields.id) === id && (file.fields.id || !isReferenced(catalog, id));
  return (holdsId && hasLinks(file.fields, links)) || file.problem
    ? bytes
    : renderChange(file, path, { fields: { id, ...links } }).bytes;
}
