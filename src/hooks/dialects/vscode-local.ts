// VS Code's Local harness runs Copilot's hooks, but has tools of its own.
import { type HookInput, textOf } from "../hook.ts";
import { fieldsOf, toolNamed } from "./dialect.ts";

export const LOCAL_TOOLS = {
  edits: [
    "apply_patch",
    "create_file",
    "edit_notebook_file",
    "editFiles",
    "insert_edit_into_file",
    "multi_replace_string_in_file",
    "replace_string_in_file",
  ],
  reads: ["read_file"],
  commands: ["run_in_terminal"],
};

export function readLocalCall(input: HookInput): HookInput {
  const args = fieldsOf(input.tool_input);
  const files = [args, args.replacements, args.files].flat();
  const response = textOf(input.tool_response);
  const status = /^Command exited with code (\d+)\s*$/m.exec(response);
  return {
    tool_name: toolNamed(input.tool_name, LOCAL_TOOLS),
    tool_input: {
      ...args,
      file_path: files.map((file) => textOf(file) || fieldsOf(file).filePath || fieldsOf(file).file_path),
      command: args.input ?? args.command,
    },
    exit_code: status?.[1],
    output: status && response.replace(status[0], ""),
  };
}
