import { REMINDER } from "../base/hook-words.ts";
import { isHeadless } from "./headless.ts";
import type { Handler, Hook } from "./hook.ts";
import { toolCalls } from "./transcript.ts";

// Either threshold counts as enough work to deserve the reminder.
const EDITS = 3;
const TOOL_CALLS = 15;

export const beforeStop: Handler = async (hook) => {
  // The agent's reply to this hook would replace the result of a headless run.
  if (isHeadless(hook)) return undefined;
  const notes = hook.conversation?.count("baseline") ? await import("./broken-notes.ts") : undefined;
  // The agent is answering this hook already, and blocking it again could go on for ever.
  if (hook.input.stop_hook_active) return void (await notes?.putOffReport(hook));
  const broken = await notes?.brokenNotes(hook);
  const reason = [needsReminder(hook) && REMINDER, broken].filter(Boolean).join("\n\n");
  return reason ? { decision: "block", reason } : undefined;
};

function needsReminder({ conversation, input }: Hook): boolean {
  if (!conversation || conversation.count("stored") || conversation.count("reminded")) return false;
  const worked = conversation.count("edited") >= EDITS || toolCalls(input) >= TOOL_CALLS;
  return worked && conversation.claim("reminded");
}
