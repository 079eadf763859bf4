import { isMap, isNode, isScalar, isSeq, type Node, type Pair, type YAMLSeq } from "yaml";
import { FIELD_KEYS, type FieldKey, type Fields, type FieldValue, isBlank, normaliseTags } from "./fields.ts";
import { parseYaml, scalarText } from "./frontmatter.ts";
import { scalarYaml, valueYaml } from "./yaml-text.ts";

interface Splice {
  start: number;
  end: number;
  text: string;
}

/**
 * Sets keys in YAML text by splicing, since any library's printer would also restyle the lines
 * around them. A blank value removes its key.
 */
export function patchFrontmatter(yaml: string, changes: Fields, eol: string): string {
  const document = parseYaml(yaml);
  const map = isMap(document.contents) ? document.contents : undefined;
  const keys = FIELD_KEYS.filter((key) => key in changes);
  const pairOf = (key: FieldKey) => {
    const name = (pair: Pair) => scalarText(pair.key, "");
    return (
      map?.items.find((pair) => name(pair) === key) ??
      map?.items.find((pair) => name(pair)?.toLowerCase() === key)
    );
  };

  // A flow map, `{a: 1, b: 2}`, has no line layout to preserve, so it is printed anew.
  if (map?.flow) {
    for (const key of keys) {
      const name = pairOf(key)?.key ?? key;
      if (isBlank(changes[key])) document.delete(name);
      else document.set(name, document.createNode(changes[key]));
    }
    return document.toString({ lineWidth: 0 }).replaceAll("\n", eol);
  }

  const indent = map ? yaml.slice(lineStart(yaml, map.range[0]), map.range[0]).replace(/\S.*/, "") : "";
  const splices: Splice[] = [];
  let added = "";
  for (const key of keys) {
    const [pair, value] = [pairOf(key), changes[key]];
    if (pair) splices.push(...changePair(yaml, pair, key, value, indent));
    else if (value && !isBlank(value)) added += `${indent}${key}:${valueYaml(key, value, indent)}\n`;
  }
  splices.push({ start: yaml.length, end: yaml.length, text: added });

  let result = "";
  let copied = 0;
  for (const { start, end, text } of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += yaml.slice(copied, start) + text.replaceAll("\n", eol);
    copied = end;
  }
  return result + yaml.slice(copied);
}

function changePair(yaml: string, pair: Pair, key: FieldKey, value: FieldValue, indent: string): Splice[] {
  const [keyStart, keyEnd] = rangeOf(pair.key);
  const afterColon = yaml.indexOf(":", keyEnd) + 1;
  const isEmpty =
    !isNode(pair.value) || (isScalar(pair.value) && pair.value.type === "PLAIN" && !pair.value.source);
  const end = isEmpty ? afterColon : endOfValue(yaml, pair.value);
  if (!value || isBlank(value)) {
    if (key === "tags") return [{ start: afterColon, end, text: " []" }];
    return [{ start: lineStart(yaml, keyStart), end: nextLineStart(yaml, end), text: "" }];
  }
  if (
    key !== "evidence" &&
    Array.isArray(value) &&
    isSeq(pair.value) &&
    !pair.value.flow &&
    pair.value.items.every(isScalar)
  ) {
    return changeBlockList(yaml, pair.value, key, value as string[]);
  }
  return [{ start: afterColon, end, text: valueYaml(key, value, indent) }];
}

/** Adds and removes items, leaving the lines of the others untouched. */
function changeBlockList(yaml: string, list: YAMLSeq, key: FieldKey, wanted: string[]): Splice[] {
  const items = list.items.map((node) => {
    const text = scalarText(node, key) ?? "";
    const value = key === "tags" ? (normaliseTags([text])[0] ?? "") : text;
    return {
      value,
      start: lineStart(yaml, rangeOf(node)[0]),
      end: nextLineStart(yaml, endOfValue(yaml, node)),
    };
  });
  const listStart = rangeOf(list)[0];
  const bullet = `${yaml.slice(lineStart(yaml, listStart), listStart)}- `;
  const splices = items
    .filter(({ value }) => value && !wanted.includes(value))
    .map((item) => ({ ...item, text: "" }));
  for (const value of wanted.filter((text) => !items.some((item) => item.value === text))) {
    const follower = key === "tags" ? items.find((item) => item.value > value) : undefined;
    const at = follower?.start ?? items.at(-1)?.end ?? yaml.length;
    splices.push({ value, start: at, end: at, text: `${bullet}${scalarYaml(value)}\n` });
  }
  return splices;
}

function rangeOf(node: unknown): [number, number, number] {
  return (node as Node).range ?? [0, 0, 0];
}

/** The offset after the value, before any trailing comment or newline. */
function endOfValue(yaml: string, node: unknown): number {
  if ((isSeq(node) || isMap(node)) && !node.flow) {
    const last = node.items.at(-1);
    return endOfValue(yaml, isMap(node) ? ((last as Pair).value ?? (last as Pair).key) : last);
  }
  const [start, end] = rangeOf(node);
  return start + yaml.slice(start, end).trimEnd().length;
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

function nextLineStart(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}
