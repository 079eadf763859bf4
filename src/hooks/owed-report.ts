// `Stop` tells an agent which notes it has made stale. If it has no time for that, the report is owed to later hooks.
import type { Conversation } from "./conversation.ts";
import { DEADLINE_MS } from "./events.ts";

/** A call to the store waits this long for code checks. */
const CALL_MS = 800;
const ANSWER_MS = 600;
/** After this many hooks have tried in vain, only prompts try again, so that a tool call is not always slow. */
const MOST_TRIES = 3;

export const hasTimeFor = (calls: number) => performance.now() < DEADLINE_MS - ANSWER_MS - calls * CALL_MS;

export const oweReport = (conversation: Conversation) => conversation.add("owed");

export function settleReport(conversation: Conversation): void {
  if (isReportOwed(conversation)) conversation.add("reported");
}

export function isReportOwed(conversation: Conversation | undefined): boolean {
  return conversation?.isLater("owed", "reported") ?? false;
}

/** Whether the hook after a tool should try to give the report. */
export function claimTry(conversation: Conversation | undefined): boolean {
  if (!conversation || !isReportOwed(conversation)) return false;
  const mark = `tried ${conversation.count("owed")}`;
  conversation.add(mark);
  return conversation.count(mark) <= MOST_TRIES;
}
