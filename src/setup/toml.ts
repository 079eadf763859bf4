import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { isObject } from "../base/json.ts";
import { cut, lineEndOf, type Path, type Syntax, splice, type Table, valueAt, withValue } from "./syntax.ts";

type Placed = { path: Path; node: AST.TOMLKeyValue | AST.TOMLTable };

export const TOML: Syntax = {
  parse: (text) => getStaticTOMLValue(treeOf(text)),

  set(text, path, value) {
    const tree = treeOf(text);
    const placed = tree.body[0].body.flatMap((node) => placesOf(node, []));
    const after = (outer: Path) =>
      withValue(valueAt(getStaticTOMLValue(tree), outer), path.slice(outer.length), value);
    const pair = placed.find((item) => item.node.type === "TOMLKeyValue" && startsWith(path, item.path));
    if (pair?.node.type === "TOMLKeyValue" && after(pair.path) !== undefined)
      return splice(text, ...pair.node.value.range, inline(after(pair.path)));

    const eol = lineEndOf(text);
    const rest = placed
      .filter((item) => startsWith(item.path, path))
      .reduceRight((left, { node }) => withoutLine(left, node), text);
    if (value === undefined) return rest;
    if (rest !== text) return TOML.set(rest, path, value);
    const parentPath = path.slice(0, -1);
    if (path.length <= 2 && isObject(value)) {
      const gap = text.trim() ? (text.endsWith(eol) ? eol : eol + eol) : "";
      return `${text}${gap}${[`[${path.map(keyText).join(".")}]`, ...pairs(value)].join(eol)}${eol}`;
    }
    const parent = placed.find(
      (item) => item.path.length === parentPath.length && startsWith(path, item.path),
    )?.node;
    // The parent was written as dotted keys and has no table header, so rewrite it whole.
    if (parent?.type !== "TOMLTable") return TOML.set(text, parentPath, after(parentPath));
    const end = parent.range[1] + text.slice(parent.range[1]).search(/\r?\n|$/);
    return splice(text, end, end, eol + pairs({ [path.at(-1) ?? ""]: value }));
  },
};

function treeOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // The parser reports an unterminated value on the following line.
    const isLate = error.column === 0 && error.message.startsWith("Unterminated");
    throw new SyntaxError(`line ${error.lineNumber - Number(isLate)}: ${error.message}`);
  }
}

function placesOf(node: Placed["node"], table: Path): Placed[] {
  if (node.type === "TOMLKeyValue") return [{ path: [...table, ...getStaticTOMLValue(node.key)], node }];
  return [{ path: node.resolvedKey, node }, ...node.body.flatMap((pair) => placesOf(pair, node.resolvedKey))];
}

/** Removes a pair or a table header; a header also loses the blank line above it. */
function withoutLine(text: string, node: Placed["node"]): string {
  const [start, end] = node.range;
  if (node.type === "TOMLKeyValue") return cut(text, start, end);
  const closer = text.indexOf("]", node.key.range[1]) + (node.kind === "array" ? 2 : 1);
  const blank = /\n(\r?\n)$/.exec(text.slice(0, start))?.[1] ?? "";
  return splice(cut(text, start, closer), start - blank.length, start);
}

const startsWith = (path: Path, prefix: Path) => prefix.every((step, i) => step === path[i]);
const keyText = (key: string | number) => (/^[\w-]+$/.test(`${key}`) ? `${key}` : JSON.stringify(key));
const pairs = (table: Table) =>
  Object.entries(table).map(([key, value]) => `${keyText(key)} = ${inline(value)}`);

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return isObject(value) ? `{ ${pairs(value).join(", ")} }` : JSON.stringify(value);
}
