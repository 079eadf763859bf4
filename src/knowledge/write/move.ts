// Moving an entry's file between the user's own store and a shared root. Its id and history stay.
import { InkwellError } from "../../base/errors.ts";
import { clip, fold } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import { secretsIn } from "../../entry/secrets.ts";
import { rootName } from "../../store/checkout-folder.ts";
import { joinKey, splitKey } from "../../store/entry-files.ts";
import type { Catalog } from "../catalog.ts";
import { lineageOf, predecessorsOf, successorOf } from "../chains.ts";
import type { Knowledge } from "../knowledge.ts";
import { backLinks } from "../link-graph.ts";
import { noteOf } from "./amend.ts";
import { fieldsForLinks } from "./chain-place.ts";
import { dropConfirmations } from "./confirmation.ts";
import type { WriteContext } from "./context.ts";
import { textOf } from "./guards.ts";
import { privateEntriesNamed, remedyForPrivate } from "./private-links.ts";

const LISTED_LINKS = 10;

/** Why the entry cannot move to `root`, with the remedy. `companions` are to move with it. */
export function obstacleToSharing(
  { catalog }: Knowledge,
  entry: Entry,
  root: string,
  companions: ReadonlySet<Entry> = new Set(),
): string | undefined {
  if (entry.problem) return "has broken frontmatter; mend the file";
  if (secretsIn(textOf(entry)).length > 0) return "holds what looks like a secret; edit that out";
  const twin = copyIn(catalog, entry, root);
  if (twin && twin.body !== entry.body)
    return `is in ${rootName(root)} already, with another text; update that one, ${twin.id}`;
  return obstacleInLinks(catalog, entry, root, companions);
}

export function obstacleInLinks(
  catalog: Catalog,
  entry: Entry,
  root: string,
  companions: { has(entry: Entry): boolean },
): string | undefined {
  const moved = { ...entry, key: joinKey(root, splitKey(entry.key).path) };
  const target = privateEntriesNamed(catalog, moved, entry.links).find((named) => !companions.has(named));
  return target && `links to the private "${clip(target.title, 80)}" by name; ${remedyForPrivate(target)}`;
}

export function refuseSharing(...args: Parameters<typeof obstacleToSharing>): void {
  const obstacle = obstacleToSharing(...args);
  if (obstacle)
    throw new InkwellError("invalid", `Nothing was changed: "${clip(args[1].title, 80)}" ${obstacle}.`);
}

/** The entries that it replaced stay private, unless they are among `companions`, and so do its earlier titles. */
export async function moveToShared(
  writing: WriteContext,
  entry: Entry,
  root: string,
  companions: ReadonlySet<string> = new Set(),
): Promise<Entry> {
  const { knowledge, transaction } = writing;
  const { catalog, history } = knowledge;
  if (entry.private)
    throw new InkwellError(
      "invalid",
      `${entry.key} still says that it is private; remove that line in an editor.`,
    );
  const left = predecessorsOf(catalog, entry).filter(
    ({ id, key }) => !splitKey(key).root && !companions.has(id),
  );
  // They have to say so themselves, once the shared file no longer names them.
  for (const old of left.filter((old) => successorOf(catalog, old) === entry)) {
    const fields = fieldsForLinks(catalog, old, { superseded_by: entry.id }, joinKey(root, ""));
    await transaction.change(old, { fields }, noteOf(writing, "relinked"));
  }
  const titles = [...history.changes(entry.id), ...lineageOf(catalog, entry)].map(({ title }) => fold(title));
  const fields = {
    ...(entry.aliases && { aliases: entry.aliases.filter((alias) => !titles.includes(fold(alias))) }),
    ...(left.some(({ id }) => id === entry.supersedes) && { supersedes: "" }),
  };
  return moveFile({ ...writing, reason: `Moved to ${rootName(root)}` }, entry, root, fields, "shared");
}

/** What it replaced goes with it, or that would be current again for the team. */
export async function moveToOwnStore(writing: WriteContext, entry: Entry): Promise<Entry> {
  const { root } = splitKey(entry.key);
  const chain = lineageOf(writing.knowledge.catalog, entry).filter(({ key }) => splitKey(key).root === root);
  const moving = { ...writing, reason: `Moved out of ${rootName(root)}` };
  let moved = entry;
  for (const member of chain.reverse()) moved = await moveFile(moving, member, "", {}, "unshared");
  writing.transaction.warnings.push(
    `It has left ${rootName(root)}, so teammates lose it; if it was committed, git's history still has the old text.`,
  );
  const linking = backLinks(writing.knowledge.catalog, moved).filter((from) => splitKey(from.entry.key).root);
  for (const id of new Set(linking.slice(0, LISTED_LINKS).map((from) => from.entry.id)))
    writing.transaction.warnings.push(
      `The shared entry ${id} still links to it, which may show its title; edit that out.`,
    );
  return moved;
}

async function moveFile(writing: WriteContext, entry: Entry, root: string, fields: Fields, action: string) {
  const { knowledge, transaction } = writing;
  const { path } = splitKey(entry.key);
  const { anchors, checked } = entry;
  const bytes = transaction.render(entry, { fields: { ...fields, anchors, checked } });
  // A path that a person chose is kept, so relative links still work. Inkwell's own may hold an earlier title.
  const keepsPath = !path.includes(entry.id.slice(0, 8)) && !knowledge.files.read(joinKey(root, path));
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const key =
    copyIn(knowledge.catalog, entry, root)?.key ??
    (keepsPath ? joinKey(root, path) : transaction.keyFor(entry.title, entry.id, root, folder));
  const moved = await transaction.move(entry, key, bytes, noteOf(writing, action));
  await dropConfirmations(writing, entry);
  return moved;
}

/** What an interrupted move, or a teammate, has put there. */
function copyIn(catalog: Catalog, entry: Entry, root: string): Entry | undefined {
  return catalog.copiesOf(entry.id).find(({ key, declaresId }) => declaresId && splitKey(key).root === root);
}
