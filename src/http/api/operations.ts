import type { Context } from "hono";
import type { Schema } from "../../entry/schema.ts";
import { recall as readEntry } from "../../knowledge/read/index.ts";
import { forget } from "../../operations/forget.ts";
import { OPERATIONS } from "../../operations/index.ts";
import { list } from "../../operations/list.ts";
import { count, flag, text } from "../../operations/parameters.ts";
import { recall } from "../../operations/recall.ts";
import { CHECKOUT_HEADER, OpenQuestion, relayedChecker } from "../../operations/relay.ts";
import { remember } from "../../operations/remember.ts";
import { search } from "../../operations/search.ts";
import { tags } from "../../operations/tags.ts";
import type { Env } from "../env.ts";
import { jsonOf, queryOf, type Route } from "../route.ts";

const WHOLE = { relations_limit: 2 ** 31, max_tokens: 2 ** 31, hops: 1, digest: false };

const call = async (c: Context<Env>, name: string, args: object) =>
  c.json(await c.var.service.call(name, args, c.var.caller));
const idOf = (c: Context<Env>) => ({ entry_id: c.req.param("id") ?? "" });

/** `POST /api/<name>` for every operation. */
export function operationRoutes(schema: Schema): Route[] {
  return OPERATIONS.map((operation) => ({
    method: "post",
    path: `/api/${operation.name}`,
    summary: operation.summary,
    description: operation.description?.(schema),
    body: operation.parameters(schema),
    output: operation.output,
    handle: async (c) =>
      (c.req.header(CHECKOUT_HEADER) ? callWithCheckout : call)(c, operation.name, await jsonOf(c)),
  }));
}

async function callWithCheckout(
  c: Context<Env>,
  name: string,
  { code_answer, ...args }: Record<string, unknown>,
) {
  const caller = { ...c.var.caller, checkedAgainst: undefined, checker: relayedChecker(code_answer) };
  try {
    return c.json(await c.var.service.call(name, args, caller));
  } catch (error) {
    if (error instanceof OpenQuestion) return c.json({ code_question: error.question });
    throw error;
  }
}

/** The REST routes of the earlier Python server, with its defaults. */
export function entryRoutes(schema: Schema): Route[] {
  const { query, ...searchOptions } = search.parameters(schema);
  const searching = { q: query, ...searchOptions, limit: count({ default: 20, min: 1, max: 100 }) };
  const listing = { ...list.parameters(schema), limit: count({ default: 500, min: 1 }) };
  const { entry_id: _, ...fields } = remember.parameters(schema);
  const tagging = { project: text() };
  const deleting = { purge: flag("Erase it from history, index and logs too") };
  return [
    {
      method: "get",
      path: "/api/search",
      summary: "Find entries",
      output: search.output,
      query: searching,
      handle(c) {
        const { q, ...rest } = queryOf(c, searching);
        return call(c, "search", { query: q, ...rest });
      },
    },
    {
      method: "get",
      path: "/api/tags",
      summary: "List the tags in use",
      output: tags.output,
      query: tagging,
      handle: (c) => call(c, "tags", queryOf(c, tagging)),
    },
    {
      method: "get",
      path: "/api/entries",
      summary: "List entries; limit has no ceiling here",
      output: list.output,
      query: listing,
      handle: async (c) =>
        c.json(await list.run(queryOf(c, listing), { ...c.var.store, caller: c.var.caller })),
    },
    {
      method: "post",
      path: "/api/entries",
      summary: "Store an entry",
      output: remember.output,
      body: fields,
      handle: async (c) => call(c, "remember", await jsonOf(c)),
    },
    {
      method: "get",
      path: "/api/entries/:id",
      summary: "Read a whole entry, with all of its links",
      output: recall.output,
      handle: async (c) =>
        c.json(await readEntry(c.var.store.knowledge, { ...idOf(c), ...WHOLE }, c.var.caller)),
    },
    {
      method: "patch",
      path: "/api/entries/:id",
      summary: "Update or supersede an entry",
      output: remember.output,
      body: fields,
      handle: async (c) => call(c, "remember", { ...(await jsonOf(c)), ...idOf(c) }),
    },
    {
      method: "delete",
      path: "/api/entries/:id",
      summary: "Delete an entry",
      output: forget.output,
      query: deleting,
      handle: (c) => call(c, "forget", { ...queryOf(c, deleting), ...idOf(c) }),
    },
  ];
}
