import { homedir } from "node:os";
import { join } from "node:path";
import { textOf } from "../hook.ts";
import { type Dialect, fieldsOf, toolNamed } from "./dialect.ts";

const TOOLS = {
  edits: [
    "apply_patch",
    "create_file",
    "edit_notebook_file",
    "editFiles",
    "insert_edit_into_file",
    "multi_replace_string_in_file",
    "replace_string_in_file",
  ],
  read: "read_file",
  command: "run_in_terminal",
};

export const vscodeHooksFile = () => join(homedir(), ".copilot", "hooks", "inkwell.json");

export const VSCODE: Dialect = {
  name: "vscode",
  borrows: {
    // Its documentation has `sessionId`. Its source sends Claude Code's keys, and a timestamp.
    sent: (input) =>
      "sessionId" in input ||
      ("timestamp" in input && !("permission_mode" in input) && !process.env.CLAUDE_CODE_ENTRYPOINT),
    ownFile: vscodeHooksFile,
  },
  read(input, event) {
    const args = fieldsOf(input.tool_input);
    const files = [args, args.replacements, args.files].flat();
    const response = textOf(input.tool_response);
    const status = /^Command exited with code (\d+)\s*$/m.exec(response);
    return {
      ...input,
      session_id: input.session_id ?? input.sessionId,
      tool_name: toolNamed(input.tool_name, TOOLS),
      tool_input: {
        ...args,
        file_path: files.map((file) => textOf(file) || fieldsOf(file).filePath || fieldsOf(file).file_path),
        command: args.input ?? args.command,
      },
      exit_code: status?.[1],
      output: status && response.replace(status[0], ""),
      // Its source adds text to a prompt, but its documentation does not promise to.
      may_be_dropped: event === "UserPromptSubmit",
    };
  },
  write: (answer) => (answer.reason ? { hookSpecificOutput: { hookEventName: "Stop", ...answer } } : answer),
};
