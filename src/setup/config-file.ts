import { isDeepStrictEqual } from "node:util";
import { type InkwellError, invalid, isError, messageOf } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { decode, type Encoding, encode } from "../entry/encoding.ts";
import { readIfPresent, saveOver } from "./file-access.ts";
import { type Path, type Syntax, valueAt, withValue } from "./syntax.ts";

/** An MCP client's config file. Changes stay in memory until `save`. */
export class ConfigFile {
  readonly path: string;
  readonly #syntax: Syntax;
  readonly #bytes: Buffer | undefined;
  readonly #encoding: Encoding;
  readonly #original: string;
  #text: string;
  #data: unknown;

  static async open(path: string): Promise<ConfigFile> {
    return new ConfigFile(
      path,
      path.endsWith(".toml") ? (await import("./toml.ts")).TOML : (await import("./jsonc.ts")).JSONC,
    );
  }

  private constructor(path: string, syntax: Syntax) {
    this.path = path;
    this.#syntax = syntax;
    this.#bytes = readIfPresent(path);
    const { text, encoding } = decode(this.#bytes ?? Buffer.alloc(0));
    this.#original = this.#text = text;
    this.#encoding = encoding;
    try {
      this.#data = syntax.parse(text);
    } catch (error) {
      if (!isError(error, [SyntaxError, RangeError])) throw error;
      throw this.#refusal(`cannot be parsed (${messageOf(error)})`);
    }
    this.tableAt([]);
  }

  get isChanged(): boolean {
    return this.#text !== this.#original;
  }

  tableAt(path: Path): Record<string, unknown> | undefined {
    if (path.length) this.tableAt(path.slice(0, -1));
    const value = valueAt(this.#data, path);
    if (value === undefined || isObject(value)) return value;
    throw this.#refusal(`has no object at ${path.join(".") || "its top"}`);
  }

  listAt(path: Path): unknown[] {
    const value = this.tableAt(path.slice(0, -1))?.[path.at(-1) ?? ""] ?? [];
    if (Array.isArray(value)) return value;
    throw this.#refusal(`has no list at ${path.join(".")}`);
  }

  /** `undefined` removes. The result is parsed again to verify that nothing else changed. */
  set(path: Path, given: unknown): void {
    const value = given === undefined ? given : JSON.parse(JSON.stringify(given));
    if (isDeepStrictEqual(valueAt(this.#data, path), value)) return;
    const text = this.#syntax.set(this.#text, path, value);
    const data = this.#syntax.parse(text);
    if (!isDeepStrictEqual(pruned(data), pruned(withValue(this.#data, path, value))))
      throw this.#refusal(`sets ${path.join(".")} twice, or in a form that cannot be edited safely`);
    [this.#text, this.#data] = [text, data];
  }

  save(): void {
    if (!this.isChanged) return;
    saveOver(this.path, this.#bytes, encode(this.#text, this.#encoding) ?? Buffer.from(this.#text));
  }

  #refusal(problem: string): InkwellError {
    return invalid(`${this.path} ${problem}, so it was left alone; mend it and run setup again.`);
  }
}

/** Drops empty tables, because in TOML a table can vanish with its last key. */
function pruned(value: unknown): unknown {
  if (!isObject(value)) return value;
  const pairs = Object.entries(value).map(([key, item]) => [key, pruned(item)]);
  const kept = pairs.filter(([, item]) => item !== undefined);
  return kept.length ? Object.fromEntries(kept) : undefined;
}
