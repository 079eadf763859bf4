import { errorQueries } from "../search/query/error-queries.ts";
import { Briefing } from "./briefing.ts";
import type { Hook } from "./hook.ts";
import { MOST_NOTES, type Note } from "./quote.ts";

/** Enough for the best hit to be whole, unless it is long. */
const REPLY_TOKENS = 1000;

/** A message of three words or more, in quotes. */
const QUOTED_MESSAGE = /(?<=["“])(?:[^\s"”]+ ){2,}[^\s"”]+(?=["”])/g;

/** The notes that strongly match what a failed command printed, or that quote it. */
export async function diagnosisOf(hook: Hook, output: string): Promise<string | undefined> {
  const [briefing, found] = [new Briefing(hook), new Map<string, Note>()];
  for (const query of briefing.isSpent ? [] : errorQueries(output)) {
    const { results, match } = await hook.memory.call("search", {
      past: false,
      query,
      limit: MOST_NOTES,
      max_tokens: REPLY_TOKENS,
    });
    // `match` rates only the best hit, which comes with the entry that may replace it.
    const top = Math.max(...results.map(({ score }) => score));
    const best = results.find(({ score }) => score === top);
    const quoted = `${best?.title}\n${best?.snippet}`.match(QUOTED_MESSAGE) ?? [];
    if (match !== "strong" && !quoted.some((message) => output.includes(message))) continue;
    for (const hit of results.filter((hit) => hit === best || hit.id === best?.newer?.id))
      found.set(hit.id, { ...hit, text: hit.snippet, complete: Boolean(hit.complete) });
  }
  return briefing.give("Inkwell has notes that match this error.", [...found.values()].slice(0, MOST_NOTES));
}
