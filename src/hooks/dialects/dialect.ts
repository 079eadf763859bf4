import { isObject } from "../../base/json.ts";
import type { HookEvent } from "../events.ts";
import type { Answer, HookInput } from "../hook.ts";

/** The handlers speak as Claude Code and Codex do. A dialect translates for another client. */
export interface Dialect {
  name: string;
  /** Of a client that shares its hooks. */
  otherName?: string;
  /** The event in Claude Code's words, with the extra keys of `HookInput`. Nothing if Claude Code would not have sent it. */
  read(input: HookInput, event: HookEvent): HookInput | undefined;
  /** If absent, the client takes Claude Code's answers. */
  write?(answer: Answer): object;
  /** The client would drop text that is added at these events. */
  deafAt?: HookEvent[];
  /** A prompt brings the brief if the agent's context lacks it, as after compaction. */
  repeatsBrief?: boolean;
  /** For a client that also runs Claude Code's hooks: whether it sent this event, and where its own hooks are. */
  borrows?: { sent(input: HookInput): boolean; ownFiles?(): string[] };
}

export const fieldsOf = (value: unknown): HookInput => (isObject(value) ? value : {});

/** Claude Code's name for a tool. Each client joins an MCP server's name to the tool's in its own way. */
export function toolNamed(name: unknown, tools: Record<"edits" | "reads" | "commands", string[]>): unknown {
  if (typeof name !== "string") return name;
  if (tools.edits.includes(name)) return "Edit";
  if (tools.reads.includes(name)) return "Read";
  if (tools.commands.includes(name)) return "Bash";
  const operation = /inkwell/i.test(name) && /[_:/-]([a-z]+)$/.exec(name)?.[1];
  return operation ? `mcp__inkwell__${operation}` : name;
}
