// Tells an agent which notes its own work has put in doubt. That waits for the end of its turn: half-way through a
// refactoring, much is gone that is about to come back. Only a headless run is told as it works.
import { resolve } from "node:path";
import { shortHash } from "../base/hash.ts";
import { shortId } from "../base/short-id.ts";
import { clip, collapse } from "../base/text.ts";
import { type Cause, explain, explainChanges } from "../knowledge/causes.ts";
import { realOrGiven } from "../knowledge/repository.ts";
import type { Hook } from "./hook.ts";
import type { Memory } from "./memory.ts";
import { quotedText } from "./quote.ts";

const MOST_LISTED = 10;
const MOST_KNOWN = 500;
const LEAD =
  "Changes during your work made these Inkwell notes stale, or touched what they say. Correct each now with remember and its entry_id, or confirm or deprecate it with review. You are told this once.";
const LEAD_AT_WORK =
  "Your changes so far make these Inkwell notes stale, or touch what they say. If the changes stay, correct each with remember and its entry_id, or confirm or deprecate it with review, before you give your final answer. You are told this once.";

const staleMark = (id: string) => `stale ${id}`;
const changedMark = (id: string) => `changed ${id}`;
const editedMark = (path: string) => `edited ${shortHash(realOrGiven(path))}`;

/** The marks that the store's entries have now. */
async function marksIn(memory: Memory): Promise<string[]> {
  const stale = await memory.call("list", { stale: true, limit: MOST_KNOWN });
  // A server of an earlier release has no such filter.
  const changed = await memory
    .call("list", { code_changed: true, limit: MOST_KNOWN })
    .catch(() => ({ entries: [] }));
  return [
    ...stale.entries.map(({ id }) => staleMark(id)),
    ...changed.entries.flatMap(({ id, stale }) => (stale ? [] : changedMark(id))),
  ];
}

/** What is marked before the agent starts is not its doing. */
export async function noteWhatIsStale({ conversation, memory }: Hook): Promise<void> {
  if (conversation && memory.project?.checkout)
    conversation.claimAll(["baseline", ...(await marksIn(memory))]);
}

export async function noteEdits(hook: Hook, paths: string[]): Promise<void> {
  hook.conversation?.claimAll(paths.map(editedMark));
  if (!hook.conversation?.count("baseline")) await noteWhatIsStale(hook);
}

/** The notes that were marked through uncommitted changes, a commit made here, or a file that the agent edited. */
export async function brokenNotes({ conversation, memory, event }: Hook): Promise<string | undefined> {
  const start = conversation?.timeOf("baseline");
  const checkout = memory.project?.checkout;
  if (!conversation || !start || !checkout) return undefined;
  // Finding each cause's commit takes a while, so first see whether anything is new.
  if ((await marksIn(memory)).every((mark) => conversation.count(mark))) return undefined;
  const ownCommits = await new (await import("../code/git.ts")).Git(checkout).commitsMadeSince(start);
  const isOwnDoing = ({ path = "", commit }: { path?: string; commit?: string }) =>
    !commit ||
    ownCommits.some((id) => id.startsWith(commit.split(" ")[0] as string)) ||
    conversation.count(editedMark(resolve(checkout, path))) > 0;
  const isOwnCause = ({ reason, id, path = id, commit }: Cause) =>
    (reason === "code" || reason === "missing") && isOwnDoing({ path, commit });
  const { stale, code_changed } = await memory.call("check", {});
  const broken = [
    ...stale
      .filter(({ id, because }) => because.some(isOwnCause) && conversation.claim(staleMark(id)))
      .map((note) => ({ ...note, why: explain(note) })),
    // A note on a bug turns wrong when the bug is fixed, and that seldom removes a name. A source cannot be corrected.
    ...code_changed
      .filter(
        ({ id, source, changes }) =>
          !source && changes.some(isOwnDoing) && conversation.claim(changedMark(id)),
      )
      .map((note) => ({ ...note, why: explainChanges(note.changes.map(({ ref }) => ref)) })),
  ];
  const listed = broken.slice(0, MOST_LISTED);
  memory.deliver(listed);
  const lines = listed.map((note) => `${clip(collapse(note.title), 120)} (id ${shortId(note)}): ${note.why}`);
  if (broken.length > MOST_LISTED)
    lines.push(`and ${broken.length - MOST_LISTED} more; list with stale or code_changed shows them`);
  return lines.length ? quotedText(event === "Stop" ? LEAD : LEAD_AT_WORK, lines.join("\n")) : undefined;
}
