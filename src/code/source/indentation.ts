import type { Token } from "./token.ts";

const PYTHON = /\.pyi?$/;
const YAML = /\.ya?ml$/;
const YAML_ITEM = /^(?:-|(?:"[^"\n]*"|'[^'\n]*'|[^\s"'[{]\S*):)(?:\s|$)/;
const OPENS_BLOCK = /^(?:if|elif|else|for|while|try|except|finally|with|def|class|async)$/;

/** In Python and YAML, gives the first token of each statement its `indent`. `code` has no comments. */
export function markIndentation(path: string, text: string, code: Token[]): void {
  if (YAML.test(path)) markKeys(text, code);
  else if (PYTHON.test(path)) markStatements(text, code);
}

/** A line without a key or a dash goes on with a value, which may be wrapped anywhere. */
function markKeys(text: string, code: Token[]): void {
  let depth = 0;
  for (const [i, token] of code.entries()) {
    const before = code[i - 1];
    if (!before || (token.space === "\n" && YAML_ITEM.test(text.slice(token.start, token.start + 200)))) {
      // A bracket in plain text may never close.
      if (!/^[,[{]$/.test(before?.text ?? "")) depth = 0;
      if (depth === 0) token.indent = columnAt(text, token.start);
    }
    depth = depthAfter(token, depth);
  }
}

function markStatements(text: string, code: Token[]): void {
  let [depth, indent, awaitsBody] = [0, 0, false];
  for (const [i, token] of code.entries()) {
    const before = code[i - 1];
    if (!before || (token.space === "\n" && depth === 0 && token.spacing !== "exact" && !before.isLayout)) {
      const column = columnAt(text, token.start);
      // Only a colon opens a block. A fragment may start inside brackets.
      if (!before || column <= indent || before.text === ":") token.indent = indent = column;
      awaitsBody = OPENS_BLOCK.test(before ? token.text : (/\w+/.exec(lineAt(text, token.start))?.[0] ?? ""));
    } else if (
      awaitsBody &&
      depth === 0 &&
      before.text === ":" &&
      before.within === "code" &&
      token.text !== "="
    ) {
      // `if done: return` is a block of one line.
      token.indent = indent + 1;
      awaitsBody = false;
    }
    depth = depthAfter(token, depth);
  }
}

function depthAfter({ text, within }: Token, depth: number): number {
  if (within !== "code") return depth;
  return "([{".includes(text) ? depth + 1 : ")]}".includes(text) ? Math.max(0, depth - 1) : depth;
}

/** How many keys a YAML key is below, or how many blocks a Python constant is in. 0 for anything else. */
export function depthAt(path: string, outline: string, offset: number): number {
  const isYaml = YAML.test(path);
  if (!isYaml && !(PYTHON.test(path) && /^[A-Z\d_]+\b/.test(outline.slice(offset, offset + 100)))) return 0;
  // Inside brackets, indentation is only layout.
  if (/[([{,]$/.test(outline.slice(Math.max(0, offset - 200), offset).trimEnd())) return 0;
  let [depth, column] = [0, columnAt(outline, offset)];
  for (let at = lineStart(outline, offset); at > 0 && column > 0; ) {
    at = lineStart(outline, at - 1);
    const line = lineAt(outline, at);
    if (!/^\s*[\w"'-]/.test(line) || columnAt(line, 0) >= column) continue;
    column = columnAt(line, 0);
    if (isYaml || OPENS_BLOCK.test(/\w+/.exec(line)?.[0] ?? "")) depth++;
  }
  return depth;
}

/** The indentation of the line at `offset`. A list's dash counts, since a YAML list may start below its key or further in. */
export function columnAt(text: string, offset: number): number {
  return /^[ \t]*(?:- +)?/.exec(lineAt(text, offset))?.[0].length ?? 0;
}

export const lineStart = (text: string, offset: number) =>
  offset ? text.lastIndexOf("\n", offset - 1) + 1 : 0;

/** Enough of its start to tell what it is. */
function lineAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(start, start + 200).split("\n", 1)[0] as string;
}
