import { dirname } from "node:path";
import { shortHash } from "../base/hash.ts";
import { type CurrentProject, currentProjectAt } from "../git/repository.ts";
import type { Settings } from "../settings/settings.ts";
import { layoutOf } from "../store/layout.ts";
import { realPath } from "../store/real-path.ts";
import { Briefing } from "./briefing.ts";
import { editedCode } from "./edits.ts";
import type { Hook } from "./hook.ts";
import { MOST_NOTES, type Note } from "./quote.ts";
import { linesRead, readsLines } from "./reads.ts";

const MOST_NAMES = 200;

/**
 * The entries about files that the agent reads or edits. They come when it first touches a file, since what is said
 * before an edit reaches it only afterwards. After that, and where it reads only some lines, it is those lines that count.
 */
export async function notesOnFiles(
  hook: Hook,
  paths: string[],
  isEdit: boolean,
): Promise<string | undefined> {
  const [{ memory, input }, briefing] = [hook, new Briefing(hook)];
  const notes: Note[] = [];
  for (const path of briefing.isSpent ? [] : paths) {
    if (notes.length >= MOST_NOTES) break;
    // Use the file's own repository, which may be a worktree or differ from the conversation's.
    const project = currentProjectAt(dirname(path), memory.settings.project) ?? memory.project;
    // Code is not sent to a server.
    const hasLines = !memory.settings.url && (isEdit || readsLines(input));
    const text = hasLines ? await textOfCode(path, memory.settings, project) : "";
    const code = !hasLines ? "" : isEdit ? editedCode(input, text) : linesRead(input, text);
    const isPart = (!isEdit && code !== "") || !briefing.claim(`file ${shortHash(path)}`);
    if (isPart && (!code || !briefing.claim(`lines ${shortHash(code)}`))) continue;
    const { shown = [], ...request } = briefing.request;
    const args = { resource: path, names: await namesIn(code), only_named: isPart };
    const known = [...shown, ...notes.map(({ id }) => id)];
    notes.push(...(await memory.call("relevant", { ...request, ...args, shown: known }, project)).notes);
  }
  return briefing.give(`Inkwell has notes about what you are ${isEdit ? "editing" : "reading"}.`, notes);
}

async function namesIn(code: string): Promise<string[]> {
  const mentions = code ? (await import("../code/mentions/index.ts")).mentionsIn(code) : [];
  return mentions.flatMap(({ ref }) => (/^[\p{L}_][\w.]{3,}$/u.test(ref) ? ref : [])).slice(0, MOST_NAMES);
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
