import { attempt, ignoring, isSystemError } from "../base/errors.ts";
import { Briefing, forgetShown } from "./briefing.ts";
import { type Answer, addContext, type Handler, HOOK_FAILURE, type Hook, takesContext } from "./hook.ts";
import { PINNED_EXCEPTION, quotedText } from "./quote.ts";
import { forgetTriggers, triggersOf } from "./triggers.ts";

const LEAD =
  "Inkwell is your memory: search it before you debug or decide, and remember what the code cannot tell. This is its brief.";

/** Also runs after compaction, which drops the previous brief from the agent's context. */
export const sessionStart: Handler = async (hook) => {
  const { source } = hook.input;
  // An unusable cache folder must not block the brief.
  attempt(() => {
    if (source === "clear") hook.conversation?.end();
    if (source === "compact") forgetShown(hook);
    hook.conversation?.deleteExpired();
    forgetTriggers(hook);
  }, isSystemError);
  const output = takesContext(hook, hook.event) ? await brief(hook) : undefined;
  if (output) attempt(() => isBriefDue(hook), isSystemError);
  // While the store is open anyway.
  await triggersOf(hook).catch(ignoring(HOOK_FAILURE));
  // After compaction the agent is still at work, and has yet to be told what it broke.
  if (source !== "compact")
    await (await import("./broken-notes.ts")).noteWhatIsStale(hook).catch(ignoring(HOOK_FAILURE));
  return output;
};

/** A subagent gets the tools, but neither the server's instructions nor its parent's brief. */
export const subagentStart: Handler = brief;

export const beforeCompaction: Handler = (hook) => void forgetShown(hook);

export const sessionEnd: Handler = ({ conversation }) => void conversation?.end();

/** For a client that takes the brief with a prompt. True once for each context of the agent's. */
export function isBriefDue(hook: Hook): boolean {
  return Boolean(hook.client?.repeatsBrief && hook.conversation) && new Briefing(hook).claim("brief");
}

async function brief(hook: Hook): Promise<Answer> {
  return addContext(hook, await briefText(hook));
}

export async function briefText(hook: Hook): Promise<string> {
  const { text, pinned, warning } = await hook.memory.call("brief", {});
  const lead = pinned ? `${LEAD} ${PINNED_EXCEPTION}` : LEAD;
  return quotedText(lead, warning ? `${warning}\n${text}` : text);
}
