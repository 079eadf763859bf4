import type { Progress } from "../base/async.ts";

/** Resolves once the text is flushed, so that the process can exit safely. */
export function write(stream: NodeJS.WriteStream, text: string): Promise<void> {
  return new Promise((resolve) => {
    stream.once("error", () => resolve());
    stream.write(text, () => resolve());
  });
}

/** Entries are untrusted text, so their escape sequences must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "\ufffd");
}

/** The fields of a result that are shown as blocks of text. */
const MULTI_LINE = ["content", "snippet", "excerpt", "text", "diff", "quote"];

/** Applies `printable` to every string. Single-line fields lose their newlines, so they cannot forge a row. */
export function printableDeep<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (name, item) => {
    if (typeof item !== "string") return item;
    return printable(MULTI_LINE.includes(name) ? item : item.replace(/[\n\r\t\u2028\u2029]+/g, " "));
  });
}

// Not `styleText`: loading `node:util` would add a fifth to every start.
const paint = (on: number, off: number) => (text: string) =>
  process.stdout.isTTY && !process.env.NO_COLOR ? `\x1b[${on}m${text}\x1b[${off}m` : text;

export const bold = paint(1, 22);
export const dim = paint(2, 22);
export const yellow = paint(33, 39);
export const green = paint(32, 39);

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

export function table(rows: string[][]): string {
  const width = (column: number) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

const SHOW_AFTER_MS = 300;
const BAR = 24;

/** A progress bar on stderr, drawn only on a terminal and only for slow work. */
export function progressBar(): Progress | undefined {
  if (!process.stderr.isTTY) return undefined;
  let nextDraw = performance.now() + SHOW_AFTER_MS;
  let drawn = false;
  return (task, done, total) => {
    if (done >= total && drawn) process.stderr.write("\r\x1b[K");
    if (done >= total) drawn = false;
    if (done >= total || performance.now() < nextDraw) return;
    nextDraw = performance.now() + 100;
    drawn = true;
    const filled = Math.round((BAR * done) / total);
    process.stderr.write(`\r\x1b[K${task} ${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${done}/${total}`);
  };
}
