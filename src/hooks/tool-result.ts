import { pathsOfCall } from "./edits.ts";
import { COMMAND_TOOLS, EDIT_TOOLS, READ_TOOL, STORING_TOOLS } from "./events.ts";
import { isHeadless } from "./headless.ts";
import {
  type Answer,
  addContext,
  type Handler,
  type Hook,
  type HookInput,
  takesContext,
  textOf,
} from "./hook.ts";
import { claimTry } from "./owed-report.ts";
import { filesInCommand } from "./reads.ts";
import { codexCommand } from "./transcript.ts";

/** How a shell reports Ctrl-C. */
const INTERRUPTED = 130;
const STORING_COMMAND = new RegExp(String.raw`\binkwell(?:\.exe)? +(?:${STORING_TOOLS.join("|")})\b`);

/** Claude Code has an event of its own for a failure. */
export const afterToolFailure: Handler = (hook) => {
  const { error, is_interrupt } = hook.input;
  const [head = "", status] = /^Exit code (\d+)\s*/.exec(textOf(error)) ?? [];
  if (is_interrupt || Number(status) === INTERRUPTED) return undefined;
  return afterTool(hook, textOf(error).slice(head.length));
};

/** The others send this for a failed command too. Codex gives the exit status only in its transcript. */
export const afterToolUse: Handler = (hook) => {
  const { turn_id, tool_name, tool_input, tool_response, exit_code, output: printed } = hook.input;
  if (STORING_COMMAND.test(textOf((tool_input as HookInput | null)?.command)))
    hook.conversation?.claim("stored");
  const command = turn_id && tool_name === "Bash" ? codexCommand(hook.input) : undefined;
  const status = Number(command?.exit_code ?? exit_code);
  // Of a slow command, the event holds only what it printed last.
  const output = textOf(command?.aggregated_output ?? printed) || textOf(tool_response);
  return afterTool(hook, status > 0 && status !== INTERRUPTED ? output : "");
};

async function afterTool(hook: Hook, error: string): Promise<Answer | undefined> {
  const { conversation } = hook;
  const notes = await notesAfter(hook, error);
  // A headless run cannot be told at Stop, and a subagent is not owed what Stop had no time for.
  // Failing to tell it here must not cost the other notes.
  const broken =
    conversation?.count("baseline") &&
    (isHeadless(hook) || (!hook.input.agent_id && claimTry(conversation))) &&
    (await (await import("./broken-notes.ts")).brokenNotes(hook).catch((error) => {
      if (!notes) throw error;
    }));
  const text = [notes, broken].filter(Boolean).join("\n\n");
  return text ? addContext(hook, text) : undefined;
}

async function notesAfter(hook: Hook, error: string): Promise<string | undefined> {
  const tool = textOf(hook.input.tool_name);
  const [isCommand, isEdit] = [COMMAND_TOOLS.includes(tool), EDIT_TOOLS.includes(tool)];
  if (error && isCommand) return (await import("./diagnosis.ts")).diagnosisOf(hook, error);
  const isOwed = tool === READ_TOOL || (isEdit && !takesContext(hook, "PreToolUse"));
  const paths = isCommand ? filesInCommand(hook.input) : isOwed ? pathsOfCall(hook.input) : [];
  return paths.length ? (await import("./file-notes.ts")).notesOnFiles(hook, paths, isEdit) : undefined;
}
