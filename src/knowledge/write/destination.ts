// Who sees an entry: which root a new one goes to, and when an update moves its file.

import { toolError } from "../../base/errors.ts";
import { DEFAULT_TYPE, type Entry } from "../../entry/entry.ts";
import { rulesOf } from "../../entry/schema.ts";
import { Root, rootOf } from "../../store/root.ts";
import { uniqueShortId } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { hubsOf, type PlannedHub, sameHubs } from "../projects/index.ts";
import { createHub } from "./amend.ts";

type Draft = Pick<Entry, "id" | "title" | "type" | "tags" | "part_of" | "resource" | "private"> & {
  newHub?: PlannedHub;
  isDefaulted?: boolean;
};

/** The root for a new entry. With `isShared`, the writer has asked to share it. */
export function rootFor(knowledge: Knowledge, entry: Draft, isShared = false): Root {
  if (entry.private) return Root.OWN;
  const { catalog, memory } = knowledge;
  const routed = routeFor(knowledge, isShared ? { ...entry, isDefaulted: false } : entry);
  if (!routed.isPrivate || !memory?.isWritable) return routed;
  const isTeams =
    !rulesOf(catalog.schema, entry.type).membership_target &&
    sameHubs(catalog, entry.part_of, [memory.hubId]) &&
    (isShared || !isPersonal(knowledge, entry));
  return isTeams ? memory.folder.entriesRoot : Root.OWN;
}

/** The sync repository that takes the entry, if any. A project that was only defaulted matches no route. */
export function routeFor({ catalog, options }: Knowledge, entry: Draft): Root {
  if (entry.private || !options.shared) return Root.OWN;
  if (entry.isDefaulted) return Root.named(options.shared.route(catalog, { ...entry, part_of: [] }));
  // A new hub is not in the catalog yet, so the route is matched against the hub's own fields.
  return Root.named(options.shared.route(catalog, { ...entry, ...entry.newHub?.fields, type: entry.type }));
}

/** Import formats that are a folder of documents, and not one person's memory. */
export const DOCUMENT_FORMATS = ["markdown", "inkwell"];

/**
 * Whether the entry is about its user: a preference, or a note from their memory in another tool, unless that
 * tool filed it under the project.
 */
export function isPersonal({ history }: Knowledge, { id, type, tags }: Draft): boolean {
  if (type === "preference") return true;
  if (type !== DEFAULT_TYPE || tags.includes("project") || !id) return false;
  return history
    .changes(id)
    .some(({ action, source = "" }) => action === "imported" && !DOCUMENT_FORMATS.includes(source));
}

/** The root that `old` is in after an update. Only `private` or a change of project moves it. */
export function rootAfterUpdate(
  knowledge: Knowledge,
  old: Entry,
  updated: Draft,
  request: { private?: boolean; project?: string },
): Root {
  const root = rootOf(old.key);
  if (request.private) return Root.OWN;
  if (request.private === false && root.isPrivate) return rootFor(knowledge, updated, true);
  if (updated.isDefaulted || sameHubs(knowledge.catalog, old.part_of, updated.part_of)) return root;
  if (rootOf(old.key).isRepository) {
    if (request.project !== undefined) return Root.OWN;
    throw toolError(
      "invalid",
      "An entry in the repository belongs to its project",
      'to move it out, pass another project, or "" for none',
    );
  }
  // Sync takes an existing entry only when it is asked to.
  const next = root.isPrivate ? rootFor(knowledge, updated) : root;
  return next === knowledge.memory?.folder.entriesRoot ? next : root;
}

/** Where an entry is kept, in words; none for a store that has only one place. */
export function whereStored(knowledge: Knowledge, entry: Entry): string | undefined {
  const { catalog, files, options, memory } = knowledge;
  const { key } = entry;
  const root = rootOf(key);
  // The whole path, which also says in which worktree.
  if (rootOf(key).isRepository) return `in the repository, to commit: ${files.pathOf(key)}`;
  if (!root.isPrivate) return `shared through ${root.label}`;
  if (!rootFor(knowledge, entry, true).isPrivate)
    return `private; if the team should have it, pass private: false, or run "inkwell share ${uniqueShortId(catalog, entry)}"`;
  return memory || options.shared?.folders.size ? "private" : undefined;
}

/** Why `rootFor` has no shared root for the entry, with the remedy. */
export function whyNotShared({ catalog, options, memory }: Knowledge, entry: Draft): string {
  if (!memory?.isWritable)
    return options.shared?.folders.size
      ? 'no sync route takes it, and there is no .inkwell/ here; add a route, or run "inkwell init"'
      : 'there is no .inkwell/ here; run "inkwell init" in its project\'s checkout';
  if (rulesOf(catalog.schema, entry.type).membership_target)
    return "a project's hub stays in your own store; store what the team should know as a note";
  return hubsOf(catalog, entry).length === 0
    ? 'it has no project; pass project "."'
    : 'it is not of this project alone; pass part_of ["."], or share it from its own checkout';
}

/** Gives the user's own store the checkout's hub, which its entries need wherever they are read. */
export async function ensureOwnHub(knowledge: Knowledge): Promise<void> {
  await knowledge.refresh();
  if (!knowledge.memory?.missingHub) return;
  await knowledge.write((transaction) =>
    createHub({ knowledge, transaction, caller: {} }, knowledge.memory?.missingHub, ""),
  );
}
