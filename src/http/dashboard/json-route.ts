import type { Context } from "hono";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import type { Caller } from "../../knowledge/projects/index.ts";
import type { ArgumentsOf, Parameters } from "../../operations/parameters.ts";
import type { Env } from "../env.ts";
import { queryOf, type Route } from "../route.ts";

export async function answer(c: Context<Env>, read: (knowledge: Knowledge) => unknown): Promise<Response> {
  const { knowledge } = c.var.store;
  await knowledge.refresh();
  return c.json(await read(knowledge));
}

export function getJson<P extends Parameters>(
  path: string,
  summary: string,
  query: P,
  read: (knowledge: Knowledge, args: ArgumentsOf<P>, caller: Caller) => unknown,
): Route {
  return {
    method: "get",
    path,
    summary,
    query,
    handle: (c) => answer(c, (knowledge) => read(knowledge, queryOf(c, query), c.var.caller)),
  };
}
