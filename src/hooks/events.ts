/** Claude Code's events, whose names the other clients' are translated to. */
export const HOOK_EVENTS = [
  "SessionStart",
  "SubagentStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
  "SessionEnd",
] as const;

/** `PreCompact` is for clients that do not start the session again after compaction. */
export const ALL_EVENTS = [...HOOK_EVENTS, "PreCompact"] as const;

export type HookEvent = (typeof ALL_EVENTS)[number];

export const COMMAND_TOOLS = ["Bash", "PowerShell"];

export const READ_TOOL = "Read";

export const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch"];

/** A call to one of these shows that the agent has stored what it learnt. */
export const STORING_TOOLS = ["remember", "edit", "review"];

/** A pattern for Inkwell's tools that read or write entries. The hook tells the server which checkout each call is from. */
export const WATCHED_TOOLS = `(search|recall|list|tags|brief|learn|history|doctor|forget|${STORING_TOOLS.join("|")})`;

/** Cursor runs these hooks too, and has its own names: `MCP:<tool>` and `Shell`. */
const TOOLS: Partial<Record<HookEvent, string[]>> = {
  PreToolUse: [
    ...COMMAND_TOOLS,
    "Shell",
    ...EDIT_TOOLS,
    `mcp__.*inkwell.*__${WATCHED_TOOLS}`,
    `MCP:${WATCHED_TOOLS}`,
  ],
  PostToolUse: [...COMMAND_TOOLS, "Shell", READ_TOOL, ...EDIT_TOOLS],
  PostToolUseFailure: COMMAND_TOOLS,
};

/** After this a hook gives up. The client's own timeout, in seconds, is only a backstop. */
export const DEADLINE_MS = 4000;
export const timeoutOf = (event: HookEvent) => (event === "SessionEnd" ? 1 : 10);

/** Claude Code's and Codex's config entry for an event. `program` is the shell command that starts Inkwell. */
export function hookGroup(event: HookEvent, program: string): object {
  const tools = TOOLS[event];
  return {
    ...(tools && { matcher: `^(${tools.join("|")})$` }),
    hooks: [{ type: "command", command: `${program} hook ${event}`, timeout: timeoutOf(event) }],
  };
}
