// Copies of a file with parts blanked out, in which offsets stay as they are.
import type { Span } from "./span.ts";

/** With spaces in place of the comments. Lines stay as they are too. */
export function withoutComments(text: string, spans: Span[]): string {
  let [code, at] = ["", 0];
  for (const { start, end, kind } of spans) {
    if (kind !== "comment") continue;
    code += text.slice(at, start) + text.slice(start, end).replace(/.+/g, ({ length }) => " ".repeat(length));
    at = end;
  }
  return code + text.slice(at);
}

/** Where a formatter has wrapped an expression or a type, without indenting the rest any further. */
const WRAPPED = /,(?=\s*>)|\n(?:(?<=<\n)|(?= *(?:>|(?:[+%/]|&&|\|\||and|or) )))/g;
const WRAPPED_CONDITION = /\n(?= *(?:if [^\n:]*\n *)?else [^:\s])/g;
const IS_WRAPPED_SO = /\.(?:[cm]?[jt]sx?|pyi?|rs)$/;

/** Each bracket, quote mark and line end that is left is syntax: strings are filled with underscores. */
export function outlineOf(path: string, code: string, spans: Span[]): string {
  let [outline, at] = ["", 0];
  const plainUpTo = (end?: number) => code.slice(at, end).replace(/["'`]/g, "_");
  for (const { start, end, kind } of spans) {
    if (kind === "comment") continue;
    outline += plainUpTo(start);
    at = end;
    if (kind === "text") outline += code.slice(start, end).replace(/\S/g, "_");
    else {
      const markAt = (index: number) => (kind === "string" || code[index] === "`" ? code[index] : "_");
      outline += end - start > 1 ? markAt(start) + "_".repeat(end - start - 2) : "";
      outline += markAt(end - 1);
    }
  }
  outline += plainUpTo();
  if (/\.pyi?$/.test(path)) outline = outline.replace(WRAPPED_CONDITION, " ");
  return IS_WRAPPED_SO.test(path) ? outline.replace(WRAPPED, " ") : outline;
}
