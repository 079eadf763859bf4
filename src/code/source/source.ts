import { outlineOf, withoutComments } from "./blanking.ts";
import { scan } from "./scan.ts";
import type { Span } from "./span.ts";

/** One version of a text file. */
export class Source {
  readonly path: string;
  /** With LF line ends. */
  readonly text: string;
  #spans: Span[] | undefined;
  #code: string | undefined;
  #outline: string | undefined;
  readonly #derived = new Map<string, Map<string, unknown>>();

  constructor(path: string, bytes: Uint8Array) {
    this.path = path;
    this.text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  }

  /** Its comments and strings. */
  get spans(): Span[] {
    this.#spans ??= scan(this.path, this.text);
    return this.#spans;
  }

  /** `text` with its comments blanked. */
  get code(): string {
    this.#code ??= withoutComments(this.text, this.spans);
    return this.#code;
  }

  /** `code` with its strings blanked too. */
  get outline(): string {
    this.#outline ??= outlineOf(this.path, this.code, this.spans);
    return this.#outline;
  }

  /** Keeps what `derive` works out from this text, since many notes ask the same of one file. */
  cached<T>(kind: string, key: string, derive: () => T): T {
    const known = this.#derived.get(kind) ?? new Map<string, unknown>();
    if (known.size === 0) this.#derived.set(kind, known);
    return (known.get(key) ?? known.set(key, derive()).get(key)) as T;
  }

  /** Counted from 1. */
  lineAt(offset: number): number {
    return this.text.slice(0, offset).split("\n").length;
  }
}

export const LARGEST_SOURCE = 1024 * 1024;

export function isText(bytes: Uint8Array): boolean {
  return bytes.length <= LARGEST_SOURCE && !bytes.subarray(0, 8000).includes(0);
}
