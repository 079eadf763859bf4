import { isObject } from "../../base/json.ts";
import type { HookEvent } from "../events.ts";
import type { Answer, HookInput } from "../hook.ts";

/** The handlers speak as Claude Code and Codex do. A dialect translates for another client. */
export interface Dialect {
  name: string;
  /** The event in Claude Code's words, with the extra keys of `HookInput`. */
  read(input: HookInput, event: HookEvent): HookInput;
  /** If absent, the client takes Claude Code's answers. */
  write?(answer: Answer): object;
  /** The client would drop text that is added at these events. */
  deafAt?: HookEvent[];
  /** For a client that also runs Claude Code's hooks: whether it sent this event, and where its own hooks are. */
  borrows?: { sent(input: HookInput): boolean; ownFile?(): string };
}

export const fieldsOf = (value: unknown): HookInput => (isObject(value) ? value : {});

/** Claude Code's name for a tool. Each client joins an MCP server's name to the tool's in its own way. */
export function toolNamed(name: unknown, tools: { edits: string[]; read: string; command: string }): unknown {
  if (typeof name !== "string") return name;
  if (tools.edits.includes(name)) return "Edit";
  if (name === tools.read) return "Read";
  if (name === tools.command) return "Bash";
  const operation = /inkwell/i.test(name) && /[_:/-]([a-z]+)$/.exec(name)?.[1];
  return operation ? `mcp__inkwell__${operation}` : name;
}
