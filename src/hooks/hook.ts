import { InkwellError, isSystemError } from "../base/errors.ts";
import type { Conversation } from "./conversation.ts";
import type { HookEvent } from "./events.ts";
import type { Memory } from "./memory.ts";

/**
 * What the client sent on stdin. Any key may be missing or of another type. A dialect may add a command's
 * `exit_code` and `output`, the number of `tool_calls`, `headless`, and `may_be_dropped` for the answer.
 */
export type HookInput = Record<string, unknown>;

/** The store or its server refused, or the cache folder cannot be used. */
export const HOOK_FAILURE = [InkwellError, isSystemError];

/** In Claude Code's form. */
export interface Answer {
  hookSpecificOutput?: {
    hookEventName?: HookEvent;
    additionalContext?: string;
    permissionDecision?: "deny";
    permissionDecisionReason?: string;
  };
  decision?: "block";
  reason?: string;
}

export interface Hook {
  event: HookEvent;
  input: HookInput;
  /** None if the client sent no id. */
  conversation?: Conversation;
  memory: Memory;
  /** None for Claude Code and Codex. */
  client?: { deafAt?: HookEvent[]; repeatsBrief?: boolean };
}

export type Handler = (hook: Hook) => Promise<Answer | undefined> | Answer | undefined;

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function takesContext({ client }: Hook, event: HookEvent): boolean {
  return !client?.deafAt?.includes(event);
}

export function addContext({ event }: Hook, additionalContext: string): Answer {
  return { hookSpecificOutput: { hookEventName: event, additionalContext } };
}

export function refuse({ event }: Hook, permissionDecisionReason: string): Answer {
  return {
    hookSpecificOutput: { hookEventName: event, permissionDecision: "deny", permissionDecisionReason },
  };
}
