import { COPILOT_TOOLS } from "../hooks/dialects/copilot.ts";
import { CURSOR_TOOLS } from "../hooks/dialects/cursor.ts";
import { GEMINI_TOOLS } from "../hooks/dialects/gemini.ts";
import { LOCAL_TOOLS } from "../hooks/dialects/vscode-local.ts";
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

/** Ends a command, in PowerShell too, where a client takes failure for a refusal. A program that has moved fails. */
const NEVER_FAILING = "; exit 0";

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
  PreToolUse: anyOf(...GEMINI_TOOLS.edits, ...GEMINI_TOOLS.commands, `mcp_.*inkwell.*_${WATCHED_TOOLS}`),
  PostToolUse: anyOf(...GEMINI_TOOLS.edits, ...GEMINI_TOOLS.reads, ...GEMINI_TOOLS.commands),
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
        command: `${program} hook ${event} --client gemini${NEVER_FAILING}`,
        timeout: timeoutOf(event) * 1000,
      },
    ],
  }),
  usesPowerShell: true,
};

const CURSOR_MATCHERS: Partial<Record<HookEvent, string>> = {
  PreToolUse: anyOf(...CURSOR_TOOLS.edits, ...CURSOR_TOOLS.commands, `MCP:(.*:)?${WATCHED_TOOLS}`),
  PostToolUse: anyOf(...CURSOR_TOOLS.edits, ...CURSOR_TOOLS.reads, ...CURSOR_TOOLS.commands),
  PostToolUseFailure: anyOf(...CURSOR_TOOLS.commands),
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

const copilotTools = (...kinds: (keyof typeof COPILOT_TOOLS)[]) =>
  new Set(kinds.flatMap((kind) => [...COPILOT_TOOLS[kind], ...LOCAL_TOOLS[kind]]));

const COPILOT_MATCHERS: Partial<Record<HookEvent, string>> = {
  PreToolUse: anyOf(...copilotTools("edits", "commands"), `.*inkwell.*[-_]${WATCHED_TOOLS}`),
  PostToolUse: anyOf(...copilotTools("edits", "reads", "commands")),
};

/** For Copilot CLI and VS Code. */
export const COPILOT_HOOKS: HookFormat = {
  events: named([...allBut("PostToolUseFailure"), "PreCompact"]),
  entry: (event, program) => ({
    type: "command",
    command: `${program} hook ${event} --client copilot${event === "PreToolUse" ? NEVER_FAILING : ""}`,
    matcher: COPILOT_MATCHERS[event],
    timeout: timeoutOf(event),
  }),
  usesPowerShell: true,
};
