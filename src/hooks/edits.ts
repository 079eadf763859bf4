// What a call to an editing tool is about to change.
import { resolve } from "node:path";
import { type HookInput, textOf } from "./hook.ts";

const MOST_FILES = 10;
const TEXT_KEYS = ["old_string", "oldString", "new_string", "newString", "command"];

/** The files that a call edits or reads. Claude Code passes a file path, Codex a patch, and VS Code may have several paths. */
export function pathsOfCall({ tool_input, cwd }: HookInput): string[] {
  const { file_path, notebook_path, command } = (tool_input ?? {}) as HookInput;
  const patch = [command].flat().map(textOf).join("\n");
  const patched = [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(
    (match) => match[1]?.trim(),
  );
  const paths = [file_path, notebook_path, ...patched].flat().map(textOf).filter(Boolean);
  return [...new Set(paths.map((path) => resolve(textOf(cwd), path)))].slice(0, MOST_FILES);
}

/** The old and new text of the edit. An agent may give only `= 1000`, so its surroundings in `fileText` come too. */
export function editedCode({ tool_input }: HookInput, fileText: string): string {
  const edits = [tool_input, (tool_input as HookInput | null)?.edits].flat() as (HookInput | undefined)[];
  const pieces = edits.flatMap((edit) => TEXT_KEYS.flatMap((key) => edit?.[key]).map(textOf)).filter(Boolean);
  const file = fileText.replaceAll("\r\n", "\n");
  const offset = pieces.map((piece) => file.indexOf(piece)).find((index) => index >= 0);
  return [...(offset === undefined ? [] : enclosingLines(file, offset)), ...pieces].join("\n");
}

/** The line at `offset`, and those that open the blocks around it, innermost first. */
function enclosingLines(file: string, offset: number): string[] {
  const end = file.indexOf("\n", offset);
  const lines = file.slice(0, end < 0 ? undefined : end).split("\n");
  const enclosing: string[] = [];
  let depth = Infinity;
  for (const line of lines.reverse()) {
    // A line that starts with a bracket only ends a signature or opens its body.
    const indent = /^\s*(?=[^\s){])/.exec(line)?.[0].length ?? Infinity;
    if (indent >= depth) continue;
    depth = indent;
    enclosing.push(line);
  }
  return enclosing;
}
