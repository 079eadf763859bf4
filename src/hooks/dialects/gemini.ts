import { textOf } from "../hook.ts";
import { type Dialect, fieldsOf, toolNamed } from "./dialect.ts";

export const GEMINI_TOOLS = {
  edits: ["write_file", "replace"],
  read: "read_file",
  command: "run_shell_command",
};

/** A failed command's result: its output, and then lines about the process. */
const FAILURE =
  /^Output: ([\s\S]*)\nExit Code: (\d+)(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/;

export const GEMINI: Dialect = {
  name: "gemini",
  deafAt: ["PreToolUse"],
  // `gemini hooks migrate` copies them.
  borrows: { sent: ({ session_id }) => Boolean(session_id) && session_id === process.env.GEMINI_SESSION_ID },
  read(input) {
    const result = textOf(fieldsOf(input.tool_response).llmContent).replace(/<\/?untrusted_context>/g, "");
    const [, output, exit_code] = FAILURE.exec(result.trim()) ?? [];
    return {
      ...input,
      tool_name: toolNamed(input.tool_name, GEMINI_TOOLS),
      output,
      exit_code,
      // The only sign of a headless run is that the brief comes back in front of the prompt.
      headless: textOf(input.prompt).startsWith("<hook_context>"),
    };
  },
  write({ hookSpecificOutput: { additionalContext, permissionDecisionReason } = {}, reason }) {
    return additionalContext
      ? { hookSpecificOutput: { additionalContext } }
      : { decision: "deny", reason: reason ?? permissionDecisionReason };
  },
};
