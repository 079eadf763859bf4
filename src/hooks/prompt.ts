import { ignoring } from "../base/errors.ts";
import type { Output } from "../operations/index.ts";
import {
  addContext,
  claimUnseen,
  type Handler,
  HOOK_FAILURE,
  type Hook,
  takesContext,
  textOf,
} from "./hook.ts";
import { hasTimeFor, isReportOwed } from "./owed-report.ts";
import { isRoutine, queriesFor, typedIn } from "./prompt-text.ts";
import { MOST_NOTES, quotedNotes, quotedText, REPLY_TOKENS } from "./quote.ts";

type Found = Output<"search">;
type Hit = Found["results"][number];

/** `match` rates only the best hit, so another must score close to it to be given whole. */
const WHOLE_FROM = 0.85;
/** A hit that gets a line needs this share of the best score, and this score. */
const LIKELY_FROM = { ofBest: 0.6, score: 0.14 };
const MOST_HITS = 4;

export const promptSubmitted: Handler = async (hook) => {
  const typed = typedIn(textOf(hook.input.prompt));
  const queries = queriesFor(typed);
  const isHeard = takesContext(hook, hook.event);
  const isOwed = isHeard && isReportOwed(hook.conversation);
  const found = isHeard && queries.length > 0 ? await bestAnswer(hook, queries) : undefined;
  const { brokenNotes, noteWhatIsStale } = await import("./broken-notes.ts");
  // Failing at either must not cost the notes. A report that fails stays owed.
  const report = isOwed && (await brokenNotes(hook).catch(ignoring(HOOK_FAILURE)));
  // What the user changed between turns is not the agent's doing.
  if (!isOwed || hasTimeFor(1)) await noteWhatIsStale(hook).catch(ignoring(HOOK_FAILURE));
  const text = [report, found && notesFor(hook, typed, found), found && historyFor(hook, typed, found)]
    .filter(Boolean)
    .join("\n\n");
  return text ? addContext(hook, text) : undefined;
};

function notesFor(hook: Hook, text: string, found: Found): string | undefined {
  const { results, match } = found;
  if (match === "none" || (match === "weak" && isRoutine(text))) return undefined;

  const best = Math.max(...results.map(({ score }) => score));
  const withNewer = (hits: Hit[]) =>
    results.filter((hit) => hits.some((own) => own === hit || own.newer?.id === hit.id));
  const sure = withNewer(results.filter(({ score }) => match === "strong" && score >= best * WHOLE_FROM));
  const likely = withNewer(
    results.filter(({ score }) => score >= Math.max(best * LIKELY_FROM.ofBest, LIKELY_FROM.score)),
  );
  const notes = claimUnseen(hook, sure, MOST_NOTES).map((hit) => ({
    ...hit,
    text: hit.snippet,
    complete: Boolean(hit.complete),
  }));
  // A line is claimed apart, so that the entry can still be given whole later.
  const lines = likely.filter(
    (hit) => !sure.includes(hit) && claimUnseen(hook, [{ id: `line of ${hit.id}` }], 1).length > 0,
  );
  if (notes.length + lines.length === 0) return undefined;
  hook.memory.deliver([...notes, ...lines]);
  const lead = notes.length
    ? "Inkwell has notes that match this request."
    : "Inkwell has notes that may bear on this.";
  return quotedNotes(lead, notes, lines);
}

/** `search` has the past only where no note answers, and for a hook only one strong match. */
function historyFor(hook: Hook, text: string, { past = [] }: Found): string | undefined {
  const [found] = isRoutine(text)
    ? []
    : claimUnseen(
        hook,
        past.map((one) => ({ ...one, id: one.ref })),
        1,
      );
  const lead =
    "Inkwell found this in the repository's past. It is unchecked history, and may no longer hold.";
  return found && quotedText(lead, `${found.date}, ${found.ref} (recall has more)\n${found.excerpt}`);
}

/** The first strong answer, or else the first that found anything. */
async function bestAnswer({ memory }: Hook, queries: string[]): Promise<Found> {
  let first: Found | undefined;
  for (const query of queries) {
    const found = await memory.call("search", { query, limit: MOST_HITS, max_tokens: REPLY_TOKENS });
    if (found.match === "strong") return found;
    const past = first?.past ?? found.past;
    first = { ...(!first || first.match === "none" ? found : first), past };
  }
  return first as Found;
}
