import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { cut, lineEndOf, lineStart, type Syntax, splice, withValue } from "./syntax.ts";

// Edits by hand, because jsonc-parser's `modify` drops the comments beside a value that it removes.
export const JSONC: Syntax = {
  parse(text) {
    const root = treeOf(text);
    return root ? structuredClone(getNodeValue(root)) : {};
  },

  set(text, path, value) {
    const root = treeOf(text);
    const eol = lineEndOf(text);
    if (!root) return JSONC.set(`${text.trim() && text.trimEnd() + eol}{}${eol}`, path, value);
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const print = (item: unknown, indent: string) =>
      JSON.stringify(item, null, unit).replaceAll("\n", eol + indent);

    let node = root;
    for (const [depth, step] of path.entries()) {
      const member =
        typeof step === "number"
          ? node.children?.[step]
          : node.children?.findLast((pair) => pair.children?.[0]?.value === step);
      if (member && value === undefined && depth === path.length - 1) return remove(text, node, member);
      if (!member) {
        if (value === undefined) return text;
        const name = typeof step === "number" ? "" : `${JSON.stringify(step)}: `;
        const item = withValue(undefined, path.slice(depth + 1), value);
        return append(text, node, unit, (indent) => name + print(item, indent));
      }
      node = (member.type === "property" && member.children?.[1]) || member;
    }
    return splice(text, node.offset, endOf(node), print(value, indentAt(text, node.offset)));
  },
};

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return root;
  const problem = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  throw new SyntaxError(`line ${text.slice(0, error.offset).split("\n").length}: ${problem.toLowerCase()}`);
}

function append(text: string, parent: Node, unit: string, member: (indent: string) => string): string {
  const eol = lineEndOf(text);
  const last = parent.children?.at(-1);
  const outer = indentAt(text, parent.offset);
  const indent =
    last && lineStart(text, last.offset) > parent.offset ? indentAt(text, last.offset) : outer + unit;
  // Insert after any comment that follows the last member.
  const closer = endOf(parent) - 1;
  const at = text.slice(0, closer).trimEnd().length;
  const hasComma = last !== undefined && commaAfter(text, last) !== undefined;
  const tail = /[\r\n]/.test(text.slice(at, closer)) ? "" : eol + outer;
  const added = splice(
    text,
    at,
    tail ? closer : at,
    `${eol}${indent}${member(indent)}${hasComma ? "," : ""}${tail}`,
  );
  return last && !hasComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

function remove(text: string, parent: Node, member: Node): string {
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const earlier = own === undefined && previous ? commaAfter(text, previous) : undefined;
  const without = (from: string, comma?: number) =>
    comma === undefined ? from : splice(from, comma, comma + 1);
  const rest = without(cut(without(text, own), member.offset, endOf(member)), earlier);
  const gap = /^\s+(?=[\]}])/.exec(rest.slice(parent.offset + 1))?.[0] ?? "";
  return splice(rest, parent.offset + 1, parent.offset + 1 + gap.length);
}

function commaAfter(text: string, node: Node): number | undefined {
  const next =
    endOf(node) + (/^(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(text.slice(endOf(node)))?.[0].length ?? 0);
  return text[next] === "," ? next : undefined;
}

const endOf = ({ offset, length }: Node) => offset + length;
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
