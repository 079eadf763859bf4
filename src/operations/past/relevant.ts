import { messageOf } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import type { Output } from "../index.ts";
import { relevant } from "../relevant.ts";
import { withWarning } from "../search.ts";
import { argumentsIn, type Call } from "./call.ts";

/** Nobody chose to keep what the past holds, so it must be more relevant than an entry. */
const LEAST_RELEVANCE = 0.6;
const EXCERPT_TOKENS = 450;

/** Adds one excerpt from the past for a prompt that no entry covers. */
export async function relevantWithPast(call: Call): Promise<Output<"relevant">> {
  const found = (await call.entries.call<string>("relevant", call.given, call.caller)) as Output<"relevant">;
  const { prompt, only_close } = argumentsIn(relevant, call, ["prompt", "only_close"]);
  if (!prompt || only_close || found.covered) return found;
  const excerpts = async () => {
    const request = { query: prompt, except: call.caller.conversation, waitMs: call.waitMs };
    const answer = await (await call.past())?.search(request);
    return answer && answer.best >= LEAST_RELEVANCE && answer.excerpts(1, EXCERPT_TOKENS);
  };
  return excerpts().then(
    (past) => ({ ...found, ...sparse({ past }) }),
    (error) => withWarning(found, `The past could not be searched: ${messageOf(error)}`),
  );
}
