import { ignoring } from "../base/errors.ts";
import { withoutWrappers } from "../base/prompt-wrappers.ts";
import { Briefing } from "./briefing.ts";
import { addContext, type Handler, HOOK_FAILURE, type Hook, textOf } from "./hook.ts";
import { hasTimeFor, isReportOwed } from "./owed-report.ts";
import { quotedText } from "./quote.ts";
import { briefText, isBriefDue } from "./session.ts";

/** Of a longer prompt, such as a pasted log, this much of each end is read. */
const END_CHARACTERS = 8000;

const LEAD = "Inkwell has notes that match this request.";
const PAST_LEAD =
  "Inkwell found this in the repository's past. It is unchecked history, and may no longer hold.";

export const promptSubmitted: Handler = async (hook) => {
  const isOwed = isReportOwed(hook.conversation);
  const brief = isBriefDue(hook) && (await briefText(hook));
  const notes = await notesOnPrompt(hook);
  const { brokenNotes, noteWhatIsStale } = await import("./broken-notes.ts");
  // Failing at either must not cost the notes. A report that fails stays owed.
  const report = isOwed && (await brokenNotes(hook).catch(ignoring(HOOK_FAILURE)));
  // What the user changed between turns is not the agent's doing.
  if (!isOwed || hasTimeFor(1)) await noteWhatIsStale(hook).catch(ignoring(HOOK_FAILURE));
  const text = [brief, report, notes].filter(Boolean).join("\n\n");
  return text ? addContext(hook, text) : undefined;
};

async function notesOnPrompt(hook: Hook): Promise<string | undefined> {
  const [briefing, prompt] = [new Briefing(hook), typedIn(textOf(hook.input.prompt))];
  if (briefing.isSpent || !/\p{L}/u.test(prompt)) return undefined;
  const { notes, task, past = [] } = await hook.memory.call("relevant", { prompt, ...briefing.request });
  briefing.keepTask(task);
  const history = past
    .filter(({ ref }) => briefing.claim(ref))
    .map(({ date, ref, excerpt }) => quotedText(PAST_LEAD, `${date}, ${ref} (recall has more)\n${excerpt}`));
  return [briefing.give(LEAD, notes) ?? [], history.map((text) => briefing.spend(text))].flat().join("\n\n");
}

/** What the user wrote, without a leading slash command. */
function typedIn(prompt: string): string {
  const text = withoutWrappers(prompt)
    .replace(/^\/[\w:-]+(?=\s|$)/, "")
    .trim();
  const ends = `${text.slice(0, END_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}`;
  return (text.length > ends.length ? ends : text).toWellFormed();
}
