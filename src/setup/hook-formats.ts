import { CURSOR_TOOLS } from "../hooks/dialects/cursor.ts";
import { GEMINI_TOOLS } from "../hooks/dialects/gemini.ts";
import { HOOK_EVENTS, type HookEvent, hookGroup, timeoutOf, WATCHED_TOOLS } from "../hooks/events.ts";
import type { Table } from "./syntax.ts";

/** How a client lists hooks under `hooks` in a JSON file. */
export interface HookFormat {
  /** The client's name for each event that it has. */
  events: Partial<Record<HookEvent, string>>;
  /** `program` is the shell command that starts Inkwell. */
  entry(event: HookEvent, program: string): object;
  /** Keys that the file needs beside `hooks`. */
  required?: Table;
  /** Whether the client runs hooks in PowerShell on Windows. Claude Code uses Git Bash there. */
  usesPowerShell: boolean;
}

const named = (events: readonly HookEvent[]) => Object.fromEntries(events.map((event) => [event, event]));
const allBut = (...absent: HookEvent[]) => HOOK_EVENTS.filter((event) => !absent.includes(event));
const anyOf = (...tools: string[]) => `^(${tools.join("|")})$`;

export const CLAUDE_HOOKS: HookFormat = {
  events: named(HOOK_EVENTS),
  entry: hookGroup,
  usesPowerShell: false,
};

export const CODEX_HOOKS: HookFormat = {
  events: named(allBut("PostToolUseFailure")),
  entry: hookGroup,
  usesPowerShell: true,
};

const GEMINI_MATCHERS: Partial<Record<HookEvent, string>> = {
  PreToolUse: anyOf(...GEMINI_TOOLS.edits, GEMINI_TOOLS.command, `mcp_.*inkwell.*_${WATCHED_TOOLS}`),
  PostToolUse: anyOf(...GEMINI_TOOLS.edits, GEMINI_TOOLS.read, GEMINI_TOOLS.command),
  // The automatic kind is announced before every request, whether or not it then happens.
  PreCompact: "manual",
};

export const GEMINI_HOOKS: HookFormat = {
  events: {
    SessionStart: "SessionStart",
    UserPromptSubmit: "BeforeAgent",
    PreToolUse: "BeforeTool",
    PostToolUse: "AfterTool",
    PreCompact: "PreCompress",
    Stop: "AfterAgent",
    SessionEnd: "SessionEnd",
  },
  entry: (event, program) => ({
    matcher: GEMINI_MATCHERS[event],
    hooks: [
      {
        name: `inkwell-${event}`,
        type: "command",
        command: `${program} hook ${event} --client gemini`,
        timeout: timeoutOf(event) * 1000,
      },
    ],
  }),
  usesPowerShell: true,
};

const CURSOR_MATCHERS: Partial<Record<HookEvent, string>> = {
  PreToolUse: anyOf(...CURSOR_TOOLS.edits, CURSOR_TOOLS.command, `MCP:(.*:)?${WATCHED_TOOLS}`),
  PostToolUse: anyOf(...CURSOR_TOOLS.edits, CURSOR_TOOLS.read, CURSOR_TOOLS.command),
  PostToolUseFailure: anyOf(CURSOR_TOOLS.command),
};

export const CURSOR_HOOKS: HookFormat = {
  events: {
    SessionStart: "sessionStart",
    UserPromptSubmit: "beforeSubmitPrompt",
    PreToolUse: "preToolUse",
    PostToolUse: "postToolUse",
    PostToolUseFailure: "postToolUseFailure",
    PreCompact: "preCompact",
    Stop: "stop",
    SessionEnd: "sessionEnd",
  },
  entry: (event, program) => ({
    command: `${program} hook ${event} --client cursor`,
    matcher: CURSOR_MATCHERS[event],
    timeout: timeoutOf(event),
  }),
  required: { version: 1 },
  usesPowerShell: true,
};

/** VS Code ignores matchers. */
export const VSCODE_HOOKS: HookFormat = {
  events: named([...allBut("PostToolUseFailure", "SessionEnd"), "PreCompact"]),
  entry: (event, program) => ({
    type: "command",
    command: `${program} hook ${event} --client vscode`,
    timeout: timeoutOf(event),
  }),
  usesPowerShell: true,
};
