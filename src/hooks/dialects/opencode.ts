import { type Dialect, fieldsOf, toolNamed } from "./dialect.ts";

const TOOLS = {
  edits: ["edit", "multiedit", "write", "patch", "apply_patch"],
  reads: ["read"],
  commands: ["bash", "shell"],
};

/** The events come from plugins/opencode/inkwell.mjs, which passes tool calls on as OpenCode gives them. */
export const OPENCODE: Dialect = {
  name: "opencode",
  deafAt: ["PreToolUse"],
  read(input) {
    const args = fieldsOf(input.tool_input);
    return {
      ...input,
      tool_name: toolNamed(input.tool_name, TOOLS),
      tool_input: { ...args, file_path: args.filePath ?? args.path, command: args.patchText ?? args.command },
    };
  },
};
