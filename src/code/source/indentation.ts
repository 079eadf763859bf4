import type { Token } from "./tokens.ts";

const PYTHON = /\.pyi?$/;
const YAML = /\.ya?ml$/;
const OPENS_BLOCK = /^(?:if|elif|else|for|while|try|except|finally|with|def|class|async)$/;

/** In Python and YAML, gives the first token of each statement its `indent`. `code` has no comments. */
export function markIndentation(path: string, text: string, code: Token[]): void {
  if (!PYTHON.test(path) && !YAML.test(path)) return;
  let [depth, indent, awaitsBody] = [0, 0, false];
  for (const [i, token] of code.entries()) {
    const before = code[i - 1];
    const isInString = token.spacing === "exact";
    // A bracket in YAML's plain text may never close.
    if (
      token.space === "\n" &&
      YAML.test(path) &&
      before?.text !== "," &&
      /^[\w-]+[: ]/.test(text.slice(token.start, token.start + 80))
    )
      depth = 0;
    if (!before || (token.space === "\n" && depth === 0 && !isInString && !before.isLayout)) {
      token.indent = indent = columnAt(text, token.start);
      awaitsBody = PYTHON.test(path) && OPENS_BLOCK.test(token.text);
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
    if (token.within !== "code") continue;
    if ("([{".includes(token.text)) depth++;
    else if (")]}".includes(token.text)) depth = Math.max(0, depth - 1);
  }
}

/** The indentation of the line at `offset`. A list's dash counts, since a YAML list may start below its key or further in. */
export function columnAt(text: string, offset: number): number {
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  return /^[ \t]*(?:- +)?/.exec(text.slice(start, start + 200))?.[0].length ?? 0;
}
