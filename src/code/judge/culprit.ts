import { isInOwner } from "../locate/index.ts";
import type { Edit, History } from "../repository/index.ts";
import { commitLine } from "../repository/index.ts";
import { excerptsOf, Role, type Source } from "../source/index.ts";
import { ifCloned } from "../unchecked.ts";
import { holds, isRecorded } from "./baseline.ts";
import type { Outcome } from "./judge.ts";
import { placesElsewhere } from "./moves.ts";
import { upgraded } from "./old-anchors.ts";

type Test = (version: Source) => boolean;

/** The short id and subject of the commit that broke a claim; none if that is uncommitted or unknown. */
export async function culpritOf(outcome: Outcome, history: History): Promise<string | undefined> {
  const edit = await ifCloned(breakingEditOf(outcome, history));
  return edit && commitLine(edit);
}

async function breakingEditOf(outcome: Outcome, history: History): Promise<Edit | undefined> {
  const { path, hash } = outcome.claim.anchor;
  const since = outcome.baseline?.commit;
  if (!since) return undefined;
  const committed = await history.treeAt(history.head);
  if (!hash) return committed.has(path) ? undefined : (await history.editsTo(path, since))[0];
  const stands = testOf(outcome);
  // Code that has moved may have been changed at its new place, after the move.
  const files = new Set([outcome.source?.path ?? path, path]);
  for (const file of files) {
    const last = await committed.source(file);
    if (last && stands(last)) return undefined;
    const edit = await lastToBreak(file, await history.editsTo(file, since), stands, history);
    if (!edit) continue;
    const next = await newHomeAfter(edit, outcome, since, history);
    if (!next || files.has(next)) return edit;
    files.add(next);
  }
  return undefined;
}

/** For a definition that is gone today: the file that this edit only moved it to, where it was removed later. */
async function newHomeAfter(
  edit: Edit,
  { is, now, before, claim }: Outcome,
  since: string,
  history: History,
): Promise<string | undefined> {
  if (is !== "gone" || now || !before || before.role < Role.assigns || claim.mention.kind === "value")
    return undefined;
  const places = await placesElsewhere(claim.mention, claim.anchor.path, await history.treeAt(edit.commit));
  const moved = places.find((place) => isRecorded(claim, place) || place.role === Role.declares);
  const earlier = moved && (await (await history.treeAt(since)).source(moved.source.path));
  return holds(claim, earlier) ? undefined : moved?.source.path;
}

/** Whether a version of the file would not have earned the mark. */
function testOf({ claim, is, source, before, isChange }: Outcome): Test {
  const { mention } = claim;
  const recorded = upgraded(claim, before?.source);
  const isMember = before && isInOwner(mention, before);
  const placesIn = (version: Source) =>
    excerptsOf(version, mention).filter((place) => !isMember || isInOwner(mention, place));
  if (is === "gone" && !(source && placesIn(source).length)) return (version) => placesIn(version).length > 0;
  // The file still has the name, so what went is its definition.
  if (is === "gone" && before && before.role >= Role.assigns)
    return (version) => placesIn(version).some(({ role }) => role >= Role.assigns);
  return (version) =>
    placesIn(version).some(
      (place) => isRecorded(recorded, place) || (place.role === before?.role && isChange?.(place) === false),
    );
}

/** Follows the broken versions back, through whichever side of a merge had one, to the edit that started from none. */
async function lastToBreak(
  path: string,
  edits: Edit[],
  stands: Test,
  history: History,
): Promise<Edit | undefined> {
  const ids = [...new Set(edits.flatMap(({ before }) => before))];
  const { sources: versions } = await history.versionsOf(path, ids);
  const broken = new Set([edits[0]?.after]);
  for (const edit of edits) {
    if (!broken.has(edit.after)) continue;
    const inherited = edit.before.filter((id) => {
      const version = versions[ids.indexOf(id)];
      return !version || !stands(version);
    });
    if (inherited.length === 0) return edit;
    // Before the file was added, another one had that path.
    for (const id of inherited) if (id) broken.add(id);
  }
  return undefined;
}
