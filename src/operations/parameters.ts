import * as z from "zod/mini";
import { invalid, toolError } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { clip, closest } from "../base/text.ts";

/** A property in the subset of JSON Schema that every MCP client accepts. */
export type PropertySchema = {
  type: "string" | "integer" | "boolean" | "array";
  description?: string;
  enum?: string[];
  items?:
    | { type: "string" }
    | { type: "object"; properties: Record<string, PropertySchema>; required: string[] };
  default?: string | number;
};

/** One argument: the plain schema that is published, and the lenient one that checks what arrives. */
export interface Parameter<T> {
  schema: PropertySchema;
  check: z.ZodMiniType<T>;
  /** Completes "pass …". */
  expected: string;
  required?: boolean;
  /** For `--help` and the reference, where the schema leaves its description out. */
  help?: string;
  /** For `--help`, in place of the name of its type. */
  placeholder?: string;
  /** For a list whose items may hold commas: how to read one that is given as text. */
  split?(value: string): unknown;
  /** A larger number is clamped to this. */
  most?: number;
}

export type Parameters = Record<string, Parameter<unknown>>;
export type ArgumentsOf<P extends Parameters> = {
  [K in keyof P]: P[K] extends Parameter<infer T> ? T : never;
};

/** The arguments as a typed caller writes them: only the required ones need be there. */
export type InputOf<P extends Parameters> = Partial<ArgumentsOf<P>> &
  Pick<ArgumentsOf<P>, { [K in keyof P]: P[K] extends { required: true } ? K : never }[keyof P]>;

export function lenient<T>(convert: (value: unknown) => unknown, strict: z.ZodMiniType<T>): z.ZodMiniType<T> {
  return z.pipe(z.transform(convert), strict);
}

const toText = (value: unknown) => (typeof value === "number" ? String(value) : value);
/** For an argument that cannot be empty, models send `""` to mean that they have none. */
const blankAsAbsent = (value: unknown) => (value === "" ? undefined : value);

export function text(description?: string): Parameter<string | undefined> {
  return {
    schema: { type: "string", description },
    check: lenient(toText, z.optional(z.string())),
    expected: "text",
  };
}

export function required<T>(parameter: Parameter<T | undefined>): Parameter<T> & { required: true } {
  return { ...(parameter as Parameter<T>), required: true };
}

/** Only `--help` and the reference describe it. The tool list is part of every conversation, and has a size budget. */
export function forPeople<P extends Parameter<unknown>>(parameter: P): P {
  const { description, ...schema } = parameter.schema;
  return { ...parameter, schema, help: description ?? parameter.help };
}

export function flag(description?: string): Parameter<boolean | undefined> {
  const convert = (value: unknown) => {
    const word = typeof value === "object" ? "?" : String(value).toLowerCase();
    return /^(?:true|1|yes)$/.test(word)
      ? true
      : /^(?:false|0|no)$/.test(word)
        ? false
        : blankAsAbsent(value);
  };
  return {
    schema: { type: "boolean", description },
    check: lenient(convert, z.optional(z.boolean())),
    expected: "true or false",
  };
}

/** Out of range is clamped, not refused. */
export function count(
  range: { default: number; min: number; max?: number },
  description?: string,
): Parameter<number> {
  const convert = (value: unknown) => {
    const given = blankAsAbsent(value) ?? range.default;
    const number = typeof given === "string" && given.trim() ? Number(given) : given;
    return typeof number === "number"
      ? Math.min(Math.max(Math.trunc(number), range.min), range.max ?? 2 ** 31)
      : number;
  };
  const schema = { type: "integer", description, default: range.default || undefined } as const;
  return { schema, check: lenient(convert, z.number()), expected: "a whole number", most: range.max };
}

export function optionalCount(
  range: { min: number; max: number },
  description?: string,
): Parameter<number | undefined> {
  const { check, ...parameter } = count({ ...range, default: 0 }, description);
  return { ...parameter, check: lenient(blankAsAbsent, z.optional(check)) };
}

export function list(description?: string, split = splitList): Parameter<string[] | undefined> {
  const convert = (value: unknown) => {
    const items = typeof value === "string" ? split(value) : typeof value === "number" ? [value] : value;
    return Array.isArray(items) ? items.map(toText).filter((item) => item !== "") : items;
  };
  return {
    schema: { type: "array", items: { type: "string" }, description },
    check: lenient(convert, z.optional(z.array(z.string()))),
    expected: 'a list of text, such as ["a", "b"]',
    split,
  };
}

/** A list of sentences, which commas do not divide. */
export function sentences(description?: string): Parameter<string[] | undefined> {
  const split = (value: string) => (/^\s*\[\s*["\]]/.test(value) ? splitList(value) : value.split("\n"));
  return { ...list(description, split), placeholder: "text" };
}

export function splitList(value: string): unknown {
  const json = value.trimStart().startsWith("[") && parseJson(value);
  if (json) return json;
  // A list that is not JSON may be YAML's `[a, b]`.
  return value
    .replace(/^\s*\[(.*)\]$/s, "$1")
    .split(",")
    .map((item) => item.trim());
}

export function choice<const T extends string>(
  values: readonly T[],
  description?: string,
): Parameter<T | undefined> {
  const convert = (value: unknown) =>
    typeof value === "string" && !values.includes(value as T)
      ? blankAsAbsent(value.trim().toLowerCase())
      : value;
  return {
    schema: { type: "string", enum: [...values], description },
    check: lenient(convert, z.optional(z.enum(values as [T]))),
    expected: `one of ${values.join(", ")}`,
  };
}

export function parseArguments<P extends Parameters>(
  operation: string,
  parameters: P,
  given: unknown,
): ArgumentsOf<P> {
  const names = Object.keys(parameters);
  const values = (given ?? {}) as Record<string, unknown>;
  if (typeof values !== "object" || Array.isArray(values))
    throw toolError("invalid", `The arguments of ${operation} are not an object`, "pass them by name");
  const unknown = Object.keys(values).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const guess = closest(unknown, names);
    const known = names.length ? `it takes ${names.join(", ")}` : "it takes none";
    throw invalid(
      `${operation} has no argument "${clip(unknown, 60)}"${guess ? ` (use ${guess})` : ""}; ${known}.`,
    );
  }
  const parsed: Record<string, unknown> = {};
  for (const [name, { check, expected, required }] of Object.entries(parameters)) {
    const { success, data } = check.safeParse(values[name] ?? undefined);
    if (!success)
      throw toolError(
        "invalid",
        `${name} cannot be ${clip(JSON.stringify(values[name]), 60)}`,
        `pass ${expected}`,
      );
    if (required && (data === undefined || (typeof data === "string" && !data.trim())))
      throw toolError("invalid", `${operation} needs ${name}`, `pass it as ${expected}`);
    parsed[name] = data;
  }
  return parsed as ArgumentsOf<P>;
}

export function inputSchemaOf(parameters: Parameters) {
  const entries = Object.entries(parameters);
  const needed = entries.filter(([, parameter]) => parameter.required).map(([name]) => name);
  const properties = Object.fromEntries(entries.map(([name, { schema }]) => [name, schema]));
  return { type: "object" as const, properties, ...(needed.length > 0 && { required: needed }) };
}
