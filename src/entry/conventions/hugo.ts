import { getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { attempt } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { LIMITS } from "../../base/limits.ts";
import type { RawValue, Values } from "../fields.ts";
import { HUGO_REF } from "./hugo-ref.ts";

const TOML = /^\s*(?:\+\+\+|--- ?toml)[ \t]*\n(.*)\n[^\n]*$/s;

/** Hugo's and Zola's TOML or JSON frontmatter, under the keys that YAML would use. */
export function hugoMetadata(header: string): Values | undefined {
  const table = header.length <= LIMITS.frontmatterBytes && tableOf(header);
  if (!isObject(table)) return undefined;
  // Zola keeps the tags under [taxonomies].
  const pairs = [table.params, table.extra, table.taxonomies, table].filter(isObject).flatMap(Object.entries);
  return new Map(pairs.map(([key, value]) => [key.toLowerCase(), rawValue(value)]));
}

/** Rewrites each `{{< ref "page" >}}`. */
export function withRefsAsWikiLinks(body: string): string {
  if (!body.includes("{{")) return body;
  return body.replace(HUGO_REF, (_, opening, page) => `${opening ? "] (" : ""}[[${page}]] `);
}

function tableOf(header: string): unknown {
  const toml = TOML.exec(header)?.[1];
  if (toml === undefined) return /^\s*\{/.test(header) && parseJson(header);
  // The parser would read a time without an offset in the machine's zone.
  const quoted = toml.replace(/^(\w+ *= *)(\d{4}-\d\d-\d\d[\dTZ :.+-]*)$/gm, '$1"$2"');
  return attempt(
    () => getStaticTOMLValue(parseTOML(quoted, { tomlVersion: "1.1" })),
    [ParseError, RangeError],
  );
}

function rawValue(value: unknown): RawValue {
  return Array.isArray(value) ? value.flatMap((item) => textOf(item) ?? []) : textOf(value);
}

function textOf(value: unknown): string | undefined {
  if (value instanceof Date) return value.toJSON() ?? undefined;
  return typeof value === "object" ? undefined : String(value);
}
