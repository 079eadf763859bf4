export type Table = Record<string, unknown>;
export type Path = (string | number)[];

/** A settings format, edited in place so that comments and layout stay. */
export interface Syntax {
  /** Throws a `SyntaxError` that names the line. */
  parse(text: string): unknown;
  /** `undefined` removes. An index at an array's length appends. */
  set(text: string, path: Path, value: unknown): string;
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Table | undefined)?.[step], data);
}

/** A copy of `data` as it is after `set`. */
export function withValue(data: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const inner = withValue(valueAt(data, [step]), rest, value);
  if (typeof step === "number")
    return ((data ?? []) as unknown[]).toSpliced(step, 1, ...(inner === undefined ? [] : [inner]));
  const { [step]: _, ...others } = (data ?? {}) as Table;
  return inner === undefined ? others : { ...(data as Table), [step]: inner };
}

export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

export function splice(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** Removes a range, and its line if nothing else is on it. */
export function cut(text: string, start: number, end: number): string {
  const before = text.slice(lineStart(text, start), start);
  const after = /^[ \t]*(?:\r\n|\n|\r|$)/.exec(text.slice(end))?.[0];
  return before.trim() || after === undefined
    ? splice(text, start, end)
    : splice(text, start - before.length, end + after.length);
}

export function lineStart(text: string, offset: number): number {
  const before = text.slice(0, offset);
  return Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1;
}
