import { isUtf8 } from "node:buffer";
import type { Context } from "hono";
import type * as z from "zod/mini";
import { invalid } from "../base/errors.ts";
import { isObject, parseJson } from "../base/json.ts";
import { type ArgumentsOf, type Parameters, parseArguments, splitList } from "../operations/parameters.ts";
import type { Env } from "./env.ts";

/** Drives both the router and the OpenAPI document. */
export interface Route {
  method: "get" | "post" | "patch" | "delete";
  /** With `:name` for a parameter. */
  path: string;
  summary: string;
  description?: string;
  /** The key required. The default is one that opens a store; `any` also accepts the admin key. */
  key?: "none" | "any" | "admin";
  query?: Parameters;
  body?: Parameters;
  output?(): z.ZodMiniType;
  /** The media type of a successful response, if not JSON. */
  produces?: string;
  handle(c: Context<Env>): Response | Promise<Response>;
}

/** Parses the query string. Unknown names are ignored, as in the earlier Python server. */
export function queryOf<P extends Parameters>(c: Context<Env>, parameters: P): ArgumentsOf<P> {
  const given = Object.entries(parameters).map(([name, { schema }]) => {
    const values = c.req.queries(name);
    return [name, schema.type === "array" ? values?.flatMap(splitList) : values?.at(-1)];
  });
  return parseArguments(c.req.path, parameters, Object.fromEntries(given));
}

export function mediaTypeOf(c: Context<Env>): string | undefined {
  return c.req.header("content-type")?.split(";")[0]?.trim().toLowerCase();
}

/** Parses the JSON body. An empty body counts as `{}`. */
export async function jsonOf(c: Context<Env>): Promise<Record<string, unknown>> {
  const type = mediaTypeOf(c);
  const bytes = await c.req.arrayBuffer();
  // CSRF protection: other sites can send some other content types without a CORS preflight.
  if (type !== "application/json" && (type || bytes.byteLength > 0))
    throw invalid("The body is not marked as JSON; send Content-Type: application/json.");
  const parsed = isUtf8(bytes) ? parseJson(new TextDecoder().decode(bytes).trim() || "{}") : undefined;
  if (parsed === undefined)
    throw invalid('The body is not valid JSON in UTF-8; send an object, such as {"a": 1}.');
  const value = parsed ?? {};
  if (isObject(value) && !isDeeperThan(8, value)) return value;
  throw invalid("The body is not a flat JSON object; pass the arguments by name.");
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}
