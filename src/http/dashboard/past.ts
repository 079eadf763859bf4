// The past, as the dashboard shows it to the store's owner. No other route can reach it.
import type { Context } from "hono";
import { InkwellError, ignoring } from "../../base/errors.ts";
import { isoSecond, parseTime } from "../../base/time.ts";
import type { Past } from "../../past/index.ts";
import type { Item, TurnItem } from "../../past/items.ts";
import { bothEnds } from "../../past/shorten.ts";
import { SPEAKERS } from "../../past/turns.ts";
import { TOKEN_HEADER } from "../../remote/proof.ts";
import type { SearchRequest } from "../../search/request.ts";
import type { Owner } from "../auth/owner.ts";
import type { Env } from "../env.ts";

export type OpenPast = () => Promise<Past | undefined>;

const WAIT_MS = 1000;
const EXCERPTS = { most: 3, tokens: 1200 };
/** So many turns show before and after the one that is meant, each within this length. */
const AROUND = { turns: 2, characters: 500 };

/** Whether the request is from a page that a login link let in, and not from a program that has the key. */
export function isOwnersPage(c: Context<Env>, owner: Owner | undefined): boolean {
  const isLoggedIn = Boolean(owner?.accepts(c.req.header(TOKEN_HEADER) ?? ""));
  return isLoggedIn && c.req.header("inkwell-client") === "dashboard";
}

async function pastOf({ openPast }: Env["Variables"]): Promise<Past> {
  const past = await openPast?.();
  if (past) return past;
  throw new InkwellError(
    "forbidden",
    'Only the store\'s owner sees the past; run "inkwell dashboard" in the checkout, with no key of your own.',
  );
}

/** How much there is, and how much of it an agent has yet to learn from. */
export async function pastHoldings(request: Env["Variables"]) {
  const past = await pastOf(request);
  const unread = await past.unread(WAIT_MS);
  const { conversations, items, commits } = past.timeline;
  return {
    reads_conversations: past.choices.consent === true,
    conversations: conversations.all.filter(({ turns }) => turns.length > 0).length,
    commits: items[1].size,
    unread: unread.length,
    is_reading: past.timeline.unread > 0,
    problem: commits.problem,
  };
}

export async function searchPast(
  request: Env["Variables"],
  { query, mode = "hybrid", as_of }: { query: string; mode?: SearchRequest["mode"]; as_of?: string },
) {
  const past = await pastOf(request);
  const answer = await past.search({ query, mode, to: parseTime(as_of, "end"), waitMs: WAIT_MS });
  const excerpts = answer.match === "none" ? [] : await answer.excerpts(EXCERPTS.most, EXCERPTS.tokens);
  return { excerpts, pending: past.timeline.pending };
}

/** The commit or the exchange that a ref names. Clients delete conversations, so it may be gone. */
export async function readPast(request: Env["Variables"], ref: string) {
  const past = await pastOf(request);
  const [item] = (await past.find([ref]).catch(ignoring("not_found"))) ?? [];
  const reads_conversations = past.choices.consent === true;
  return { reads_conversations, found: item && described(item, await past.read(item)) };
}

function described(item: Item, whole: string) {
  const date = isoSecond(item.time);
  return item.kind === "commit"
    ? { name: `Commit ${item.commit.id.slice(0, 7)}`, date, whole, turns: [] }
    : { name: `A conversation in ${item.conversation.client}`, date, whole, turns: turnsAround(item) };
}

function turnsAround({ conversation: { turns }, at }: TurnItem) {
  return turns.slice(Math.max(0, at - AROUND.turns), at + AROUND.turns + 1).map((turn) => {
    const is_meant = turn === turns[at];
    const text = is_meant ? turn.text : bothEnds(turn.text, AROUND.characters);
    return { speaker: SPEAKERS[turn.by], text, is_meant };
  });
}
