// Learning from the past: the line in the brief, the pages, and the entries that come of them.

import { invalid, messageOf } from "../../base/errors.ts";
import { clip, plural } from "../../base/text.ts";
import { isoSecond } from "../../base/time.ts";
import { countTokens } from "../../base/tokens.ts";
import { BUILT_IN_SCHEMA } from "../../entry/schema.ts";
import type { Past } from "../../past/index.ts";
import { isRef } from "../../past/refs.ts";
import { brief } from "../brief.ts";
import type { Output } from "../index.ts";
import { learn } from "../learn.ts";
import { parseArguments } from "../parameters.ts";
import { remember } from "../remember.ts";
import { argumentsIn, type Call, pastOrRefusal } from "./call.ts";

/** A brief is of use without the count. */
const BRIEF_WAIT_MS = 300;
const MOST_REFS_IN_SOURCE = 5;

export async function briefWithPast(call: Call): Promise<Output<"brief">> {
  const { project, max_tokens } = argumentsIn(brief, call, ["project", "max_tokens"]);
  const past = !project || project === "." ? await call.past() : undefined;
  const whole = past ? await unreadLine(past, call.waitMs && BRIEF_WAIT_MS).catch(failureLine) : "";
  const line = countTokens(whole) <= max_tokens / 4 ? whole : "";
  const result = await call.entries.call(
    "brief",
    { ...call.given, max_tokens: max_tokens - countTokens(line) },
    call.caller,
  );
  return { ...result, text: result.text + line };
}

const failureLine = (error: unknown) => `\n\nThe past could not be read: ${clip(messageOf(error), 200)}`;

async function unreadLine(past: Past, waitMs: number | undefined): Promise<string> {
  const { conversation = [], commit = [] } = Object.groupBy(await past.unread(waitMs), ({ kind }) => kind);
  const counts = [
    conversation.length > 0 &&
      `${plural(conversation.length, "message")} of the user's (clients delete them after 30 days)`,
    commit.length > 0 && plural(commit.length, "commit message"),
  ].filter(Boolean);
  if (counts.length === 0) return "";
  const size = `${past.timeline.unread > 0 ? "at least " : ""}${counts.join(" and ")}`;
  return `\n\nUnread past: ${size}. search finds them; if the user agrees, learn makes entries of them.`;
}

export async function learnFromPast(call: Call): Promise<Output<"learn">> {
  const { done = [], max_tokens } = parseArguments("learn", learn.parameters(BUILT_IN_SCHEMA), call.given);
  const past = await pastOrRefusal(call);
  const page = await past.learn(checkedRefs("done", done), max_tokens - 20);
  const { problem } = past.timeline.commits;
  const unknown = done.filter((ref) => past.timeline.items.every((items) => !items.has(ref)));
  const warnings = [
    unknown.length > 0 && `The past has no ${clip(unknown.join(", "), 200)}.`,
    past.choices.consent === undefined &&
      'Conversations are not read until the user runs "inkwell conversations on".',
    problem && `The commits could not be read: ${problem}`,
  ].filter(Boolean);
  return warnings.length ? { ...page, warning: warnings.join(" ") } : page;
}

/** With `from`, the entry gets its source and date from the past, and is private. */
export async function rememberWithPast(call: Call): Promise<object> {
  const { from: _, ...given } = call.given;
  const {
    from = [],
    private: isPrivate,
    valid_at,
  } = argumentsIn(remember, call, ["from", "private", "valid_at"]);
  if (from.length === 0) return call.entries.call<string>("remember", given, call.caller);
  if (isPrivate === false)
    throw invalid(
      'What is learned from the past is private until the user runs "inkwell share"; leave out private.',
    );
  const past = await pastOrRefusal(call);
  const items = (await past.find(checkedRefs("from", [...new Set(from)]))).sort((a, b) => b.time - a.time);
  const learned = {
    source: items
      .slice(0, MOST_REFS_IN_SOURCE)
      .map(({ key }) => key)
      .join(", "),
    valid_at: valid_at || isoSecond(items[0]?.time),
    private: true,
  };
  return call.entries.call<string>(
    "remember",
    { ...given, ...learned },
    { ...call.caller, isLearning: true },
  );
}

function checkedRefs(name: string, refs: string[]): string[] {
  const wrong = refs.find((ref): boolean => !isRef(ref));
  if (wrong === undefined) return refs;
  throw invalid(`${name} cannot hold "${clip(wrong, 60)}"; pass refs as learn and search give them.`);
}
