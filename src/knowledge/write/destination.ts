import type { Entry } from "../../entry/entry.ts";
import { rulesOf } from "../../entry/schema.ts";
import { isInRepository } from "../../store/checkout-folder.ts";
import { splitKey } from "../../store/entry-files.ts";
import type { Knowledge } from "../knowledge.ts";
import { createHub } from "./amend.ts";

type Routed = Pick<Entry, "id" | "title" | "type" | "part_of" | "resource" | "private">;

/** The root for a new entry; "" is the user's own store. `isProjectGiven` if the writer named its project. */
export function rootFor(
  { catalog, options, memory }: Knowledge,
  entry: Routed,
  isProjectGiven: boolean,
): string {
  if (entry.private) return "";
  const { membership, membership_target } = rulesOf(catalog.schema, entry.type);
  const isTeams = !membership_target && (isProjectGiven || membership === "required");
  const isForRepository = isTeams && memory && entry.part_of.includes(memory.hubId) && memory.isWritable;
  return options.shared?.route(catalog, entry) || (isForRepository ? memory.folder.entriesRoot : "");
}

/** Where an entry is kept, in words; none for a store that has only one place. */
export function whereStored(
  { catalog, files, options, memory }: Knowledge,
  entry: Entry,
): string | undefined {
  const { key } = entry;
  const { root } = splitKey(key);
  // The whole path, since the agent may have gone on to another worktree than its server's.
  if (isInRepository(key)) return `in the repository, to commit: ${files.pathOf(key)}`;
  if (root) return `shared through ${root}`;
  if (memory?.isWritable && !entry.private && entry.part_of.includes(memory.hubId) && !catalog.isHub(entry))
    return 'private; to share it in the repository, store it again with project "." and its id in replaces';
  return memory || options.shared?.folders.size ? "private" : undefined;
}

/** Gives the user's own store the checkout's hub, which its entries need wherever they are read. */
export async function ensureOwnHub(knowledge: Knowledge): Promise<void> {
  await knowledge.refresh();
  if (!knowledge.memory?.missingHub) return;
  await knowledge.write((transaction) =>
    createHub({ knowledge, transaction, caller: {} }, knowledge.memory?.missingHub, { type: "", key: "" }),
  );
}
