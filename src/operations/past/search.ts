import { messageOf } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import { fold } from "../../base/text.ts";
import { parseTime } from "../../base/time.ts";
import { countTokens, offsetAfterTokens } from "../../base/tokens.ts";
import { titleFromKey } from "../../git/project-keys.ts";
import { ID_SURCHARGE } from "../../knowledge/read/index.ts";
import type { Output } from "../index.ts";
import { search, withWarning } from "../search.ts";
import { filters } from "../shared-parameters.ts";
import { argumentsIn, type Call } from "./call.ts";

type Reply = Output<"search">;

const MOST_EXCERPTS = 3;
/** The share of the budget that the past may take from the entries, if it matches better than they do and if not. */
const SHARE = { better: 0.7, otherwise: 0.5, least: 0.15 };
/** So many entries are shortened rather than dropped. */
const KEPT_HITS = 3;

const sizeOf = (reply: Reply) => countTokens(JSON.stringify(reply)) + ID_SURCHARGE * reply.results.length;

/** Searches the entries and, where none answers well, the past. */
export async function searchWithPast(call: Call): Promise<Reply> {
  const { past: _, ...given } = call.given;
  const { past: isWanted } = argumentsIn(search, call, ["past"]);
  const found: Reply = (await call.entries.call<string>("search", given, call.caller)) as Reply;
  if (!(isWanted ?? (found.match !== "strong" && !hasFilter(call)))) return found;
  // The entries' answer stands, whatever goes wrong with the past.
  return addPast(found, call, isWanted).catch((error) =>
    withWarning(found, `The past could not be searched: ${messageOf(error)}`),
  );
}

async function addPast(found: Reply, call: Call, isWanted: boolean | undefined): Promise<Reply> {
  const { caller } = call;
  const past = await call.past();
  if (!past)
    return isWanted
      ? withWarning(found, "The past was not searched, as there is no git checkout here.")
      : found;

  const {
    query,
    mode = "hybrid",
    limit,
    max_tokens,
    since,
    as_of,
  } = argumentsIn(search, call, ["query", "mode", "limit", "max_tokens", "since", "as_of"]);
  const answer = await past.search({
    query,
    mode,
    from: parseTime(since),
    to: parseTime(as_of, "end"),
    except: caller.conversation,
    waitMs: call.waitMs,
  });
  const reply = { ...found, ...sparse({ pending_past: past.timeline.pending }) };
  if (answer.match === "none") return reply;

  // `none` tells an agent to stop. Its hits are noise, unless they were asked for by number or by their words.
  const keepsHits = limit !== undefined || mode === "keyword";
  const results = reply.match === "none" && !keepsHits ? [] : reply.results;
  const entries: Reply = { ...reply, results, match: reply.match === "none" ? "weak" : reply.match };
  const share = answer.match === "strong" && found.match !== "strong" ? SHARE.better : SHARE.otherwise;
  const leftBy = (hits: number) =>
    max_tokens - sizeOf({ ...entries, past: [], results: results.slice(0, hits) });
  // The best entry stays whole if it can.
  const room = Math.max(
    leftBy(Infinity),
    Math.min(share * max_tokens, Math.max(leftBy(1), SHARE.least * max_tokens)),
  );
  const excerpts = await answer.excerpts(MOST_EXCERPTS, room);
  return excerpts.length ? withinBudget({ ...entries, past: excerpts }, max_tokens, keepsHits) : reply;
}

/** The past has no tags, types or marks. It is all of this project. */
function hasFilter({ given, caller }: Call): boolean {
  const own = caller.project ? [caller.project.name, titleFromKey(caller.project.name)].map(fold) : [];
  const isSet = (name: string) => {
    const value = fold(String(given[name] ?? ""));
    return !["", ".", "false"].includes(value) && !(name === "project" && own.includes(value));
  };
  return Object.keys(filters).some((name) => name !== "include_superseded" && isSet(name));
}

/** Takes the excess from the last hits: it drops them, or shortens those that must stay. */
export function withinBudget(reply: Reply, tokens: number, keepsHits = false): Reply {
  const results = [...reply.results];
  const excess = () => sizeOf({ ...reply, results }) - tokens;
  const dropDownTo = (count: number) => {
    while (!keepsHits && results.length > count && excess() > 0) results.pop();
  };
  const shorten = (i: number) => {
    if (!results[i] || excess() <= 0) return;
    const { complete: _, ...hit } = results[i];
    const end = offsetAfterTokens(hit.snippet, 0, countTokens(hit.snippet) - excess() - 1);
    results[i] = { ...hit, snippet: `${hit.snippet.slice(0, end)}…` };
  };
  dropDownTo(KEPT_HITS);
  for (let i = results.length - 1; i > 0; i--) shorten(i);
  dropDownTo(1);
  shorten(0);
  return { ...reply, count: results.length, results };
}
