import { homedir } from "node:os";
import { join } from "node:path";
import { parseJson } from "../../base/json.ts";
import { textOf } from "../hook.ts";
import { type Dialect, fieldsOf, toolNamed } from "./dialect.ts";

export const CURSOR_TOOLS = { edits: ["Write", "Delete"], reads: ["Read"], commands: ["Shell"] };

export const cursorHooksFile = () => join(homedir(), ".cursor", "hooks.json");

/** Some of Cursor's objects come as JSON text. */
const parsed = (value: unknown) => fieldsOf(typeof value === "string" ? parseJson(value) : value);

export const CURSOR: Dialect = {
  name: "cursor",
  borrows: {
    sent: (input) => "cursor_version" in input || "workspace_roots" in input,
    ownFiles: () => [cursorHooksFile()],
  },
  read(input, event) {
    const [args, result] = [parsed(input.tool_input), parsed(input.tool_output)];
    // `MCP:<tool>` names no server, so a tool with the name of one of ours is taken to be ours.
    const server = textOf(input.mcp_server_name) || "inkwell";
    const tool = textOf(input.tool_name).replace(/^MCP:(?=\w+$)/, () => `${server}:`);
    // On Windows a root is written as /c:/folder.
    const root = textOf([input.workspace_roots].flat()[0]).replace(/^\/(?=[a-z]:)/i, "");
    return {
      ...input,
      session_id: input.conversation_id ?? input.session_id,
      cwd: root || input.cwd,
      tool_name: toolNamed(tool, CURSOR_TOOLS),
      tool_input: { ...args, file_path: args.file_path ?? args.path },
      exit_code: result.exitCode,
      output: [result.output, result.stdout, result.stderr].map(textOf).join("\n").trim(),
      error: input.failure_type === "permission_denied" ? "" : input.error_message,
      headless: input.is_background_agent,
      // It adds text to a prompt, but its documentation does not promise to.
      may_be_dropped: event === "UserPromptSubmit",
      // A turn that the user broke off must not be started again.
      stop_hook_active: Boolean(input.loop_count) || (input.status ?? "completed") !== "completed",
    };
  },
  write({ hookSpecificOutput = {}, reason }) {
    const { hookEventName, additionalContext, permissionDecisionReason: refusal } = hookSpecificOutput;
    if (refusal) return { permission: "deny", user_message: refusal, agent_message: refusal };
    if (reason) return { followup_message: reason };
    return {
      additional_context: additionalContext,
      ...(hookEventName === "UserPromptSubmit" && { continue: true }),
    };
  },
};
