// Tells an agent which notes its own work has put in doubt. That waits for the end of its turn: half-way through a
// refactoring, much is gone that is about to come back. Only a headless run is told as it works.
import { resolve } from "node:path";
import { shortHash } from "../base/hash.ts";
import { shortId } from "../base/short-id.ts";
import { clip, collapse } from "../base/text.ts";
import { realOrGiven } from "../git/repository.ts";
import { type Cause, explain, explainBreak, explainChanges } from "../knowledge/doubts/wording.ts";
import type { Conversation } from "./conversation.ts";
import type { Hook } from "./hook.ts";
import type { Memory } from "./memory.ts";
import { hasTimeFor, isReportOwed, oweReport, settleReport } from "./owed-report.ts";
import { originLabelOf, quotedText } from "./quote.ts";

const MOST_LISTED = 10;
const DIFF_CHARACTERS = 300;
const CURSOR = "cursor ";
const LEAD =
  "Changes during your work made these Inkwell notes stale, or touched what they say. Correct each now with remember and its entry_id, or confirm or deprecate it with review. You are told this once.";
const LEAD_AT_WORK =
  "Your changes so far make these Inkwell notes stale, or touch what they say. If the changes stay, correct each with remember and its entry_id, or confirm or deprecate it with review, before you give your final answer. You are told this once.";
const LEAD_LATE =
  "Changes during or since your last turn made these Inkwell notes stale, or touched what they say. Correct each with remember and its entry_id, or confirm or deprecate it with review. You are told this once.";

const LEAD_RULES =
  "Your changes break these rules, which the user has pinned. Undo the change, or tell the user that it breaks the rule. Leave the rule itself as it is. You are told this once.";
const LEAD_SOURCES =
  "These instruction files name something that is gone since your changes. Update each line in its file, or tell the user. You are told this once.";

const staleMark = (id: string) => `stale ${id}`;
const changedMark = (id: string) => `changed ${id}`;
const deadMark = (id: string, ref: string) => `dead-${shortHash(ref)} ${id}`;
const editedMark = (path: string) => `edited ${shortHash(realOrGiven(path))}`;

/** Whether a later check may well succeed. */
const isPassing = (reason: string) => reason === "pending" || reason === "git_failed";

/** The marks that the conversation does not know of yet; some may be missing unless `isComplete`. */
async function newMarks(conversation: Conversation, memory: Memory) {
  const found = await memory.call("marked", { cursor: conversation.lastAfter(CURSOR) });
  const marks = conversation.missing([
    ...found.stale.map(staleMark),
    ...(found.dead_references ?? []).map(({ id, ref }) => deadMark(id, ref)),
    ...found.code_changed.map(changedMark),
  ]);
  return { ...found, marks, isComplete: !found.unchecked?.some(isPassing) };
}

/** What is marked before the agent starts is not its doing, unless it has yet to be told of its last turn. */
export async function noteWhatIsStale({ conversation, memory }: Hook): Promise<void> {
  if (!conversation || !memory.project?.checkout || isReportOwed(conversation)) return;
  const { marks, cursor = "", isComplete } = await newMarks(conversation, memory);
  conversation.add("baseline", ...marks, CURSOR + cursor, isComplete ? "saw all" : "saw part");
}

export async function noteEdits(hook: Hook, paths: string[]): Promise<void> {
  hook.conversation?.add(...paths.map(editedMark));
  if (!hook.conversation?.count("baseline")) await noteWhatIsStale(hook);
}

/** For a `Stop` that may not speak: what it would have said comes at the next hook. */
export async function putOffReport({ conversation, memory }: Hook): Promise<void> {
  if (!conversation || !memory.project?.checkout || isReportOwed(conversation)) return;
  oweReport(conversation);
  const { marks, isComplete } = await newMarks(conversation, memory);
  if (isComplete && marks.length === 0) settleReport(conversation);
}

/** Repeats a call while checks are pending, and there is time for that many calls. Each call waits only briefly, and the checks go on. */
async function inTime<T extends { pending_checks?: number }>(
  calls: number,
  call: () => Promise<T>,
): Promise<T> {
  for (;;) {
    const result = await call();
    if (!result.pending_checks || !hasTimeFor(calls)) return result;
  }
}

/** The notes that were marked through uncommitted changes, a commit made here, or a file that the agent edited. */
export async function brokenNotes({ conversation, memory, event }: Hook): Promise<string | undefined> {
  const start = conversation?.timeOf("baseline");
  const checkout = memory.project?.checkout;
  if (!conversation || !start || !checkout) return undefined;
  const isLate = isReportOwed(conversation);
  // It is owed from the start, since the hook may be cut off at any point.
  if (event === "Stop") oweReport(conversation);
  const found = await inTime(2, () => newMarks(conversation, memory));
  if (found.marks.length === 0) return void (found.isComplete && settleReport(conversation));
  if (!hasTimeFor(1)) return undefined;
  const entry_ids = found.marks.map((mark) => mark.slice(mark.indexOf(" ") + 1));
  const {
    stale,
    code_changed,
    broken_rules = [],
    unchecked = [],
  } = await inTime(1, () => memory.call("check", { entry_ids }));
  const isComplete = found.isComplete && !unchecked.some(({ reason }) => isPassing(reason));
  const ownCommits = await new (await import("../code/repository/index.ts")).Git(checkout).commitsMadeSince(
    start,
  );
  // An uncommitted change may be the user's, unless every note was checked before the turn.
  const sawAll = !conversation.isLater("saw part", "saw all");
  const isOwnDoing = ({ path = "", commit }: { path?: string; commit?: string }) =>
    (commit ? ownCommits.some((id) => id.startsWith(commit.split(" ")[0] as string)) : sawAll) ||
    conversation.count(editedMark(resolve(checkout, path))) > 0;
  const isOwnCause = ({ reason, id, path = id, commit }: Cause) =>
    (reason === "code" || reason === "missing") && isOwnDoing({ path, commit });
  // A rule that is newly marked is reported, whichever mark it has.
  const rules = broken_rules
    .filter(({ because, changes }) => because.some(isOwnCause) || changes.some(isOwnDoing))
    .filter(({ id }) => [staleMark, changedMark].map((mark) => conversation.claim(mark(id))).includes(true))
    .map((rule) => ({
      ...rule,
      why: [explainBreak(rule), clip(rule.changes[0]?.diff ?? "", DIFF_CHARACTERS)].join("\n").trim(),
    }));
  const claimed = stale.filter(
    ({ id, because }) => because.some(isOwnCause) && conversation.claim(staleMark(id)),
  );
  const notes = claimed.filter(({ source }) => !source).map((note) => ({ ...note, why: explain(note) }));
  const sources = stale.flatMap((note) => {
    const isNew = (cause: Cause) => isOwnCause(cause) && conversation.claim(deadMark(note.id, cause.title));
    const because = note.source ? note.because.filter(isNew) : [];
    return because.length > 0 ? { ...note, why: explain({ because }) } : [];
  });
  // A note on a bug turns wrong when the bug is fixed, and that seldom removes a name. A source or a rule cannot be corrected.
  const changed = code_changed
    .filter(
      ({ id, source, pinned, changes }) =>
        !source && !pinned && changes.some(isOwnDoing) && conversation.claim(changedMark(id)),
    )
    .map((note) => ({ ...note, why: explainChanges(note.changes.map(({ ref }) => ref)) }));
  if (isComplete) settleReport(conversation);
  const lead = event === "Stop" ? LEAD : isLate ? LEAD_LATE : LEAD_AT_WORK;
  const parts = [
    report(memory, LEAD_RULES, rules),
    report(memory, lead, [...notes, ...changed]),
    report(memory, LEAD_SOURCES, sources),
  ];
  return parts.flat().join("\n\n") || undefined;
}

interface Broken {
  id: string;
  short_id?: string;
  title: string;
  repo?: string;
  pinned?: boolean;
  source?: string;
  why: string;
}

function report(memory: Memory, lead: string, broken: Broken[]): string[] {
  const listed = broken.slice(0, MOST_LISTED);
  memory.deliver(listed);
  const factsOf = (note: Broken) => [`id ${shortId(note)}`, originLabelOf(note) ?? []].flat().join(", ");
  const lines = listed.map(
    (note) => `${clip(collapse(note.source ?? note.title), 120)} (${factsOf(note)}): ${note.why}`,
  );
  if (broken.length > MOST_LISTED)
    lines.push(`and ${broken.length - MOST_LISTED} more; list with stale or code_changed shows them`);
  return lines.length ? [quotedText(lead, lines.join("\n"))] : [];
}
