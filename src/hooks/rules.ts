// Holds a command or an edit back once, with the rule on it as the reason. Only a refusal reaches an agent before it acts.
import { countTokens } from "../base/tokens.ts";
import { Briefing } from "./briefing.ts";
import { type Answer, type Hook, type HookInput, refuse, textOf } from "./hook.ts";
import { type Note, quotedNotes } from "./quote.ts";
import { triggersOf } from "./triggers.ts";

/** Clients cut a longer reason. */
const REASON_TOKENS = 1800;
const HEADING_TOKENS = 40;

const leadFor = (act: string) =>
  `Not done yet: Inkwell has a rule on ${act}. Read it, and change course if it applies. If it does not, or the user asked for just this, try again: you are held back only once.`;

export async function refusalOfCommand(hook: Hook): Promise<Answer | undefined> {
  const { commands = [] } = (await triggersOf(hook)) ?? {};
  const open = commands.filter(([id]) => !hook.conversation?.count(refusedMark(hook, id)));
  if (open.length === 0) return undefined;
  const line = textOf((hook.input.tool_input as HookInput | null)?.command);
  const isRun = (await import("../entry/commands.ts")).commandTest(line);
  const entry_ids = open.flatMap(([id, patterns]) => (patterns.some(isRun) ? id : []));
  const { notes = [] } = entry_ids.length > 0 ? await hook.memory.call("rules", { entry_ids }) : {};
  return refuseOnce(hook, leadFor("this command"), notes);
}

export async function refusalOfEdit(hook: Hook, paths: string[]): Promise<Answer | undefined> {
  if (!(await triggersOf(hook))?.guardsFiles) return undefined;
  const found = await Array.fromAsync(paths, (resource) => hook.memory.call("rules", { resource }));
  return refuseOnce(
    hook,
    leadFor("this file"),
    found.flatMap(({ notes = [] }) => notes),
  );
}

/** A subagent has not seen what its parent was told. */
const refusedMark = ({ input }: Hook, id: string) => `held back ${textOf(input.agent_id)} ${id}`;

function refuseOnce(hook: Hook, lead: string, notes: Note[]): Answer | undefined {
  // All are claimed, even those that do not fit, or a second try would be refused too.
  const due = notes.filter(({ id }) => hook.conversation?.claim(refusedMark(hook, id)));
  if (due.length === 0) return undefined;
  let left = REASON_TOKENS;
  const fits = ({ title, text }: Note) => {
    left -= HEADING_TOKENS + countTokens(title + text);
    return left >= 0;
  };
  const shown = due.toSorted((a, b) => Number(b.pinned ?? 0) - Number(a.pinned ?? 0)).filter(fits);
  new Briefing(hook).markShown(shown);
  hook.memory.countRefusal(shown);
  const others = due.filter((note) => !shown.includes(note)).map(({ id }) => id);
  return refuse(hook, quotedNotes(others.length ? `${lead} Also recall ${others.join(", ")}.` : lead, shown));
}
