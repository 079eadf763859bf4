// What a call reads.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";
import { type HookInput, textOf } from "./hook.ts";

const MOST_FILES = 3;
const MOST_WORDS = 50;

/** The files that a command names. Codex has no other way to read one, and any agent uses `cat`, `sed` and `grep`. */
export function filesInCommand({ tool_input, cwd }: HookInput): string[] {
  const { command, workdir } = (tool_input ?? {}) as HookInput;
  const words =
    [command]
      .flat()
      .map(textOf)
      .join(" ")
      .match(/[^\s|;&<>()'"`=*\0]+/g) ?? [];
  const folder = resolve(textOf(cwd), textOf(workdir), words[0] === "cd" ? (words[1] ?? "") : "");
  // Without a dot or a slash, a word is more often a program than a file.
  const paths = words
    .filter((word) => /[./]|^[A-Z]\w+file$/.test(word))
    .slice(0, MOST_WORDS)
    .map((word) => resolve(folder, word));
  const isFile = (path: string) =>
    attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile(), isSystemError);
  return [...new Set(paths)].filter(isFile).slice(0, MOST_FILES);
}

export function readsLines({ tool_input }: HookInput): boolean {
  return Number((tool_input as HookInput | null)?.limit) > 0;
}

/** Empty if they are the whole file. */
export function linesRead({ tool_input }: HookInput, fileText: string): string {
  const { offset, limit } = tool_input as HookInput;
  const [lines, first] = [fileText.split("\n"), Math.max(0, Number(offset) - 1) || 0];
  const read = lines.slice(first, first + Number(limit));
  return read.length < lines.length ? read.join("\n") : "";
}
