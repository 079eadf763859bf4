import type { Context } from "hono";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import { type ArgumentsOf, type Parameters, parseArguments } from "../../operations/parameters.ts";
import type { Env } from "../env.ts";
import { jsonOf, queryOf, type Route } from "../route.ts";

/** A route without its path, which reads the store and answers in JSON. */
export interface Read<Answer> extends Pick<Route, "method" | "query" | "handle"> {
  /** Never set. The dashboard takes its types from it. */
  answer?: Answer;
}

type Reader<P extends Parameters, Answer> = (
  knowledge: Knowledge,
  args: ArgumentsOf<P>,
  request: Env["Variables"],
) => Answer | Promise<Answer>;

/** The arguments are in the query string. */
export function get<P extends Parameters, Answer>(query: P, read: Reader<P, Answer>): Read<Answer> {
  return { method: "get", query, handle: (c) => respond(c, read, queryOf(c, query)) };
}

/** For arguments that may be too long for a URL. */
export function post<P extends Parameters, Answer>(body: P, read: Reader<P, Answer>): Read<Answer> {
  return {
    method: "post",
    handle: async (c) => respond(c, read, parseArguments(c.req.path, body, await jsonOf(c))),
  };
}

async function respond<P extends Parameters>(
  c: Context<Env>,
  read: Reader<P, unknown>,
  args: ArgumentsOf<P>,
) {
  const { knowledge } = c.var.store;
  await knowledge.refresh();
  return c.json(await read(knowledge, args, c.var));
}
