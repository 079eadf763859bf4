import { shortHash } from "../base/hash.ts";
import { withoutWrappers } from "../base/prompt-wrappers.ts";
import { PROMPTS } from "../base/prompts.ts";
import { maskSecrets } from "../entry/masking.ts";
import type { Message, Reading } from "./clients/index.ts";
import { refOf } from "./refs.ts";
import { bothEnds } from "./shorten.ts";

/** One message of the person's, or all that the agent said until the next. */
export interface Turn {
  ref: string;
  by: Message["by"];
  text: string;
  time: number;
  /** If the agent spoke several times, the length of its last message, which sums up. */
  closing?: number;
}

export const SPEAKERS = { person: "User", agent: "Agent" };

/** The middle of a longer turn is a pasted log, or an agent's account of its steps. */
const LONGEST = { person: 6000, agent: 5000 };
/** A client may keep the text of one of Inkwell's MCP prompts as the person's. */
const OWN_PROMPTS = PROMPTS.map(({ text }) => text.split("\n")[0] as string);

/** What is kept of a conversation. `modified` dates the messages that have no time. */
export function turnsOf(client: string, { session, messages }: Reading, modified: number): Turn[] {
  const turns: Turn[] = [];
  let time = messages.find((message) => message.time)?.time ?? modified;
  for (const [i, { by, id = `${session} ${i}`, ...message }] of messages.entries()) {
    time = message.time ?? time;
    const text = by === "person" ? withoutWrappers(message.text) : message.text.trim();
    if (!text || OWN_PROMPTS.some((start) => text.includes(start))) continue;
    const last = turns.at(-1);
    if (by === "agent" && last?.by === "agent")
      Object.assign(last, { text: `${last.text}\n\n${text}`, closing: text.length });
    else turns.push({ ref: refOf("conversation", shortHash(`${client} ${id}`)), by, text, time });
  }
  return turns.map((turn, i) => ({
    ...turn,
    text: bothEnds(maskSecrets(turn.text, turns[i - 1]?.text), LONGEST[turn.by]),
  }));
}
