import { join } from "node:path";
import { readText } from "../../base/files.ts";
import { parseJson } from "../../base/json.ts";
import { type HookInput, textOf } from "../hook.ts";
import { type Dialect, fieldsOf, toolNamed } from "./dialect.ts";

export const GEMINI_TOOLS = {
  edits: ["write_file", "replace"],
  reads: ["read_file"],
  commands: ["run_shell_command"],
};

/** A failed command's result: its output, and then lines about the process. */
const FAILURE =
  /^Output: ([\s\S]*)\nExit Code: (\d+)(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/;

/** How long before its hook a prompt may have been logged. */
const JUST_NOW_MS = 15_000;

export const GEMINI: Dialect = {
  name: "gemini",
  // A headless run puts the text from its start in front of the prompt, and `--resume` then drops both.
  deafAt: ["SessionStart", "PreToolUse"],
  repeatsBrief: true,
  // `gemini hooks migrate` copies them.
  borrows: { sent: ({ session_id }) => Boolean(session_id) && session_id === process.env.GEMINI_SESSION_ID },
  read(input, event) {
    const result = textOf(fieldsOf(input.tool_response).llmContent).replace(/<\/?untrusted_context>/g, "");
    const [, output, exit_code] = FAILURE.exec(result.trim()) ?? [];
    return {
      ...input,
      tool_name: toolNamed(input.tool_name, GEMINI_TOOLS),
      output,
      exit_code,
      headless: event === "UserPromptSubmit" ? !wasTyped(input) : undefined,
    };
  },
  write({ hookSpecificOutput: { additionalContext, permissionDecisionReason } = {}, reason }) {
    return additionalContext
      ? { hookSpecificOutput: { additionalContext } }
      : { decision: "deny", reason: reason ?? permissionDecisionReason };
  },
};

/** No event shows a headless run, but only the terminal logs its prompts, beside the folder of transcripts. */
function wasTyped({ transcript_path, session_id }: HookInput): boolean {
  const log = parseJson(readText(join(textOf(transcript_path), "..", "..", "logs.json")) ?? "");
  const last = [log]
    .flat()
    .map(fieldsOf)
    .findLast(({ sessionId }) => sessionId === session_id);
  return Date.now() - Date.parse(textOf(last?.timestamp)) < JUST_NOW_MS;
}
