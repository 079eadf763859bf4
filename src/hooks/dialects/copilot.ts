import { homedir } from "node:os";
import { join } from "node:path";
import { copilotFolder } from "../../base/client-folders.ts";
import { type HookInput, textOf } from "../hook.ts";
import { lastLineWith } from "../transcript.ts";
import { type Dialect, fieldsOf, toolNamed } from "./dialect.ts";
import { LOCAL_TOOLS, readLocalCall } from "./vscode-local.ts";

/** Events have the first names, and some matchers are tried on the second. */
export const COPILOT_TOOLS = {
  edits: ["Edit", "Write", "edit", "create", "apply_patch", "str_replace_editor"],
  reads: ["Read", "view"],
  commands: ["Bash", "bash", "powershell"],
};

const EXIT_STATUS = /<shellId: [^>]* completed with exit code (\d+)>\s*$/;

/** VS Code's Local harness reads the second wherever `COPILOT_HOME` points. */
export const copilotHooksFiles = () =>
  [copilotFolder(), join(homedir(), ".copilot")].map((folder) => join(folder, "hooks", "inkwell.json")) as [
    string,
    string,
  ];

/** Copilot CLI, and both harnesses of VS Code. They run the same hooks, so an answer has the form of each. */
export const COPILOT: Dialect = {
  name: "copilot",
  otherName: "vscode",
  repeatsBrief: true,
  borrows: {
    // VS Code's documentation has `sessionId`. Its source sends Claude Code's keys, and a timestamp.
    sent: (input) =>
      "sessionId" in input ||
      ("timestamp" in input && !("permission_mode" in input) && !process.env.CLAUDE_CODE_ENTRYPOINT),
    ownFiles: copilotHooksFiles,
  },
  read(input, event) {
    // A subagent's prompt is not the user's, and its end is not the end of the turn.
    if (input.parent_agent_id && (event === "UserPromptSubmit" || event === "Stop")) return undefined;
    const session_id = textOf(input.parent_agent_id ?? input.session_id ?? input.sessionId);
    const isLocalCall = Object.values(LOCAL_TOOLS).flat().includes(textOf(input.tool_name));
    return {
      ...input,
      session_id,
      ...(isLocalCall ? readLocalCall(input) : readCall(input)),
      // The Local harness adds text to a prompt, but its documentation does not promise to.
      may_be_dropped: !process.env.COPILOT_CLI && event === "UserPromptSubmit",
      headless: event === "PostToolUse" || event === "Stop" ? isHeadless(input, session_id) : undefined,
    };
  },
  write({ hookSpecificOutput, ...stop }) {
    const { hookEventName = "Stop", ...fields } = { ...hookSpecificOutput, ...stop };
    return { ...fields, hookSpecificOutput: { hookEventName, ...fields } };
  },
};

function readCall({ tool_name, tool_input, tool_result }: HookInput): HookInput {
  // With a GPT model, an edit is one string, its patch.
  const args = typeof tool_input === "string" ? { command: tool_input } : fieldsOf(tool_input);
  const [first, last] = [args.view_range].flat().map(Number);
  const result = textOf(fieldsOf(tool_result).text_result_for_llm);
  return {
    tool_name: toolNamed(tool_name, COPILOT_TOOLS),
    tool_input: {
      ...args,
      file_path: args.path,
      old_string: args.old_str,
      new_string: args.new_str,
      ...(first && last && { offset: first, limit: last < 0 ? Infinity : last - first + 1 }),
    },
    exit_code: EXIT_STATUS.exec(result)?.[1],
    output: result.replace(EXIT_STATUS, ""),
  };
}

/** No event shows it, but the system prompt in the transcript does. Unknown once that is far back. */
function isHeadless({ transcript_path }: HookInput, session: string): boolean | undefined {
  const path = textOf(transcript_path) || join(copilotFolder(), "session-state", session, "events.jsonl");
  return lastLineWith(path, '{"type":"system.message"')?.includes("You are running in non-interactive mode");
}
