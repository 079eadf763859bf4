// Moving an entry's file between the user's own store and a shared root. Its id and history stay.

import { invalid } from "../../base/errors.ts";
import { folderOf } from "../../base/paths.ts";
import { clip, fold } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import { textOf } from "../../entry/new-secrets.ts";
import { secretsIn } from "../../entry/secrets.ts";
import { pathInRoot, Root, rootOf } from "../../store/root.ts";
import { type Catalog, lineageOf, predecessorsOf, successorOf } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { backLinks } from "../link-graph.ts";
import { noteOf } from "./amend.ts";
import { fieldsForLinks } from "./chain-place.ts";
import { dropConfirmations } from "./confirmation.ts";
import type { WriteContext } from "./context.ts";
import { privateEntriesNamed, remedyForPrivate } from "./private-links.ts";

const LISTED_LINKS = 10;

/** Why the entry cannot move to `root`, with the remedy. `companions` are to move with it. */
export function obstacleToSharing(
  { catalog }: Knowledge,
  entry: Entry,
  root: Root,
  companions: ReadonlySet<Entry> = new Set(),
): string | undefined {
  if (entry.problem) return "has broken frontmatter; mend the file";
  if (secretsIn(textOf(entry)).length > 0) return "holds what looks like a secret; edit that out";
  const twin = copyIn(catalog, entry, root);
  if (twin && twin.body !== entry.body)
    return `is in ${root.label} already, with another text; update that one, ${twin.id}`;
  return obstacleInLinks(catalog, entry, root, companions);
}

export function obstacleInLinks(
  catalog: Catalog,
  entry: Entry,
  root: Root,
  companions: { has(entry: Entry): boolean },
): string | undefined {
  const moved = { ...entry, key: root.keyOf(pathInRoot(entry.key)) };
  const target = privateEntriesNamed(catalog, moved, entry.links).find((named) => !companions.has(named));
  return target && `links to the private "${clip(target.title, 80)}" by name; ${remedyForPrivate(target)}`;
}

export function refuseSharing(...args: Parameters<typeof obstacleToSharing>): void {
  const obstacle = obstacleToSharing(...args);
  if (obstacle) throw invalid(`Nothing was changed: "${clip(args[1].title, 80)}" ${obstacle}.`);
}

/** Its predecessors stay private unless they are among `companions`. Its earlier titles are dropped from `aliases`. */
export async function moveToShared(
  writing: WriteContext,
  entry: Entry,
  root: Root,
  companions: ReadonlySet<string> = new Set(),
): Promise<Entry> {
  const { knowledge, transaction } = writing;
  const { catalog, history } = knowledge;
  if (entry.private)
    throw invalid(`${entry.key} still says that it is private; remove that line in an editor.`);
  const left = predecessorsOf(catalog, entry).filter(
    ({ id, key }) => rootOf(key).isPrivate && !companions.has(id),
  );
  // The shared file must not name them, so each records its successor in its own file.
  for (const old of left.filter((old) => successorOf(catalog, old) === entry)) {
    const fields = fieldsForLinks(catalog, old, { superseded_by: entry.id }, root.keyOf(""));
    await transaction.change(old, { fields }, noteOf(writing, "relinked"));
  }
  const titles = [...history.changes(entry.id), ...lineageOf(catalog, entry)].map(({ title }) => fold(title));
  const fields = {
    ...(entry.aliases && { aliases: entry.aliases.filter((alias) => !titles.includes(fold(alias))) }),
    ...(left.some(({ id }) => id === entry.supersedes) && { supersedes: "" }),
  };
  return moveFile({ ...writing, reason: `Moved to ${root.label}` }, entry, root, fields, "shared");
}

/** Its predecessors move too, since they would otherwise become current again for the team. */
export async function moveToOwnStore(writing: WriteContext, entry: Entry): Promise<Entry> {
  const root = rootOf(entry.key);
  const chain = lineageOf(writing.knowledge.catalog, entry).filter(({ key }) => rootOf(key) === root);
  const moving = { ...writing, reason: `Moved out of ${root.label}` };
  let moved = entry;
  for (const member of chain.reverse()) moved = await moveFile(moving, member, Root.OWN, {}, "unshared");
  writing.transaction.warnings.push(
    `It has left ${root.label}, so teammates lose it; if it was committed, git's history still has the old text.`,
  );
  const linking = backLinks(writing.knowledge.catalog, moved).filter(
    (from) => !rootOf(from.entry.key).isPrivate,
  );
  for (const id of new Set(linking.slice(0, LISTED_LINKS).map((from) => from.entry.id)))
    writing.transaction.warnings.push(
      `The shared entry ${id} still links to it, which may show its title; edit that out.`,
    );
  return moved;
}

async function moveFile(writing: WriteContext, entry: Entry, root: Root, fields: Fields, action: string) {
  const { knowledge, transaction } = writing;
  const path = pathInRoot(entry.key);
  const { anchors, checked } = entry;
  const bytes = transaction.render(entry, { fields: { ...fields, anchors, checked } });
  // A path that a person chose is kept, so relative links still work. Inkwell's own may hold an earlier title.
  const keepsPath = !path.includes(entry.id.slice(0, 8)) && !knowledge.files.read(root.keyOf(path));
  const key =
    copyIn(knowledge.catalog, entry, root)?.key ??
    (keepsPath ? root.keyOf(path) : transaction.keyFor(entry.title, entry.id, root, folderOf(path)));
  const moved = await transaction.move(entry, key, bytes, noteOf(writing, action));
  await dropConfirmations(writing, entry);
  return moved;
}

/** A file in `root` with the same id, left by an interrupted move or written by a teammate. */
function copyIn(catalog: Catalog, entry: Entry, root: Root): Entry | undefined {
  return catalog.copiesOf(entry.id).find(({ key, declaresId }) => declaresId && rootOf(key) === root);
}
