import { pathsOfCall } from "./edits.ts";
import { COMMAND_TOOLS, EDIT_TOOLS, READ_TOOL, STORING_TOOLS } from "./events.ts";
import { addContext, type Handler, type HookInput, refuse, takesContext, textOf } from "./hook.ts";
import { refusalOfCommand, refusalOfEdit } from "./rules.ts";
import { forgetTriggers } from "./triggers.ts";

const SEARCH_FIRST =
  "Not stored yet: you have not searched Inkwell in this conversation, and it may hold this fact already. Search for it. If an entry covers it, update that one by entry_id; if none does, call remember again. This check refuses only once.";

export const beforeToolUse: Handler = async (hook) => {
  const { conversation, input, event } = hook;
  const tool = textOf(input.tool_name);
  const isEdit = EDIT_TOOLS.includes(tool);
  if (COMMAND_TOOLS.includes(tool)) return refusalOfCommand(hook);
  const isOnFiles = isEdit || tool === READ_TOOL;
  const paths = isOnFiles ? pathsOfCall(input) : [];
  if (isEdit) {
    const refusal = await refusalOfEdit(hook, paths);
    if (refusal) return refusal;
    conversation?.add("edited");
    await (await import("./broken-notes.ts")).noteEdits(hook, paths);
  }
  if (isOnFiles) {
    const { notesOnFiles } = await import("./file-notes.ts");
    const notes = takesContext(hook, event) && (await notesOnFiles(hook, paths, isEdit));
    return notes ? addContext(hook, notes) : undefined;
  }
  const operation = /^mcp__.*inkwell.*__([a-z]+)$/i.exec(tool)?.[1] ?? "";
  if (operation === "search") conversation?.claim("searched");
  // With an entry_id the agent has already found the entry, so it need not search first.
  const isNewEntry = operation === "remember" && !(input.tool_input as HookInput | null)?.entry_id;
  if (
    hook.memory.settings.searchFirst &&
    isNewEntry &&
    !conversation?.count("searched") &&
    conversation?.claim("refused")
  )
    return refuse(hook, SEARCH_FIRST);
  // A server on another machine leaves no other sign of a new rule.
  if (operation === "remember") forgetTriggers(hook);
  const isVote = (input.tool_input as HookInput | null)?.verdict === "unhelpful";
  if (STORING_TOOLS.includes(operation) && !isVote) conversation?.claim("stored");
  const { start, folder } = hook.memory;
  if (operation && hook.memory.project?.checkout)
    (await import("./call-folders.ts")).announceCall(
      { start, operation, args: input.tool_input },
      { folder, conversation: hook.memory.conversation },
    );
  return undefined;
};
