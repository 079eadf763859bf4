import { attempt } from "../../base/errors.ts";
import { isQuickLine } from "../../base/globs.ts";

/** Admits the patterns of one settings file. They may be a stranger's, and some could take hours to match. */
export class PatternGate {
  readonly leftOut: string[] = [];
  /** How many more characters of patterns it takes. */
  room: number;

  constructor(room: number) {
    this.room = room;
  }

  globs(globs: string[]): string[] {
    return globs.filter((glob) => this.#admits(glob, isQuickLine(glob)));
  }

  plain(texts: string[]): string[] {
    return texts.filter((text) => this.#admits(text, true));
  }

  /** No test can prove that a regular expression is fast, so a checkout (where `room` is limited) gets none. */
  expression(source: string): RegExp | undefined {
    const count = (pattern: RegExp) => source.match(pattern)?.length ?? 0;
    const isQuick = count(/[*+]+|\{\d*,/g) <= 5 && count(/[(?]/g) <= 12 && !/(?<!\\)\)[*+{]/.test(source);
    const expression = isQuick && this.room === Infinity ? compiled(source) : undefined;
    return this.#admits(`/${source}/`, expression !== undefined) ? expression : undefined;
  }

  #admits(pattern: string, isQuick: boolean): boolean {
    const fits = isQuick && pattern.length <= this.room;
    if (fits) this.room -= pattern.length;
    else this.leftOut.push(pattern);
    return fits;
  }
}

const compiled = (source: string) => attempt(() => new RegExp(source, "i"), SyntaxError);
