import { dirname } from "node:path";
import { shortHash } from "../base/hash.ts";
import { type CurrentProject, currentProjectAt } from "../git/repository.ts";
import type { Settings } from "../settings/settings.ts";
import { layoutOf } from "../store/layout.ts";
import { realPath } from "../store/real-path.ts";
import { editedCode, editedPaths } from "./edits.ts";
import { claimUnseen, type Hook } from "./hook.ts";
import { MOST_NOTES, type Note, quotedNotes, TOKENS } from "./quote.ts";

const MOST_NAMES = 20;

/** The entries that mention a file that is about to change, or whose `resource` is that or a folder above it. */
export async function notesOnFiles(hook: Hook): Promise<string | undefined> {
  const { memory } = hook;
  const notes: Note[] = [];
  for (const path of editedPaths(hook.input)) {
    // Use the file's own repository, which may be a worktree or differ from the conversation's.
    const project = currentProjectAt(dirname(path), memory.settings.project) ?? memory.project;
    // A remote server knows the file only by its path within the repository.
    const inside =
      memory.settings.url && (await import("../knowledge/projects/index.ts")).insideCheckout(path, project);
    const { entries } = await memory.call("list", { resource: inside || path, sort: "recent" }, project);
    // Skip project hubs: they match every file, and the brief has covered them.
    const about = entries.filter(({ type }) => type !== "hub");
    const queue: { id: string; date?: string }[] = await inOrderOfUse(hook, about, path, project);
    for (let entry = queue.shift(); entry && notes.length < MOST_NOTES; entry = queue.shift()) {
      if (claimUnseen(hook, [entry], 1).length === 0) continue;
      const page = { entry_id: entry.id, max_tokens: TOKENS, relations_limit: 1 };
      const recalled = await memory.call("recall", page, project);
      notes.push({ ...recalled, date: entry.date, text: recalled.content, complete: !recalled.next_offset });
      if (recalled.newer) queue.unshift(recalled.newer);
    }
  }
  return notes.length ? quotedNotes("Inkwell has notes about what you are editing.", notes) : undefined;
}

/**
 * Those of a file's notes that name something in or around the edited lines come first. The others come only with the file's
 * first edit, or each further one would bring three more. Code is not sent to a server.
 */
async function inOrderOfUse<T extends { id: string }>(
  hook: Hook,
  notes: T[],
  resource: string,
  project?: CurrentProject,
): Promise<T[]> {
  const isFirstEdit = claimUnseen(hook, [{ id: shortHash(resource) }], 1).length > 0;
  if (notes.length <= MOST_NOTES || hook.memory.settings.url) return notes;
  const code = editedCode(hook.input, await textOfCode(resource, hook.memory.settings, project));
  if (!code) return notes;
  const { mentionsIn } = await import("../code/mentions/index.ts");
  const names = mentionsIn(code).flatMap(({ ref }) => (/^[\p{L}_][\w.]{3,}$/u.test(ref) ? `"${ref}"` : []));
  const request = {
    query: names.slice(0, MOST_NAMES).join(" OR "),
    resource,
    mode: "keyword",
    max_tokens: 1,
  } as const;
  const hits = names.length
    ? (await hook.memory.call("search", { ...request, past: false }, project)).results
    : [];
  const closest = hits.flatMap((hit) => notes.filter(({ id }) => id === hit.id));
  return isFirstEdit ? [...new Set([...closest, ...notes])] : closest;
}

/** Empty for a file that is new, huge, forbidden or one of Inkwell's own. */
async function textOfCode(path: string, settings: Settings, project?: CurrentProject): Promise<string> {
  const [{ isDenied, readPlainFile }, { addOwnFiles, ownFileTest }] = await Promise.all([
    import("../code/repository/index.ts"),
    import("../store/own-files.ts"),
  ]);
  // The store may be open in the agent's server, and not in this process.
  addOwnFiles(layoutOf(settings.dataPath, settings.entriesPath), settings.queryLog);
  const file = realPath(path);
  if (ownFileTest(project?.checkout)(file)) return "";
  try {
    return readPlainFile(file)?.toString() ?? "";
  } catch (error) {
    if (isDenied(error)) return "";
    throw error;
  }
}
