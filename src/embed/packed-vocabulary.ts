import { compareText } from "../base/text.ts";

/** A vocabulary as sorted lines of token, tab and id. One string loads at once, and in a tenth of a Map's memory. */
export function packVocabulary(ids: Record<string, number>): string {
  const tokens = Object.keys(ids).sort(compareText);
  return tokens
    .map((token) => `\n${token}\t${ids[token]}`)
    .join("")
    .concat("\n");
}

/** The part of a Map that a tokenizer uses, by binary search over the lines. */
export function packedLookup(lines: string) {
  const get = (token: string): number | undefined => {
    for (let low = 0, high = lines.length - 1; low < high; ) {
      const start = lines.lastIndexOf("\n", (low + high) >> 1);
      const tab = lines.indexOf("\t", start);
      const end = lines.indexOf("\n", tab);
      const found = lines.slice(start + 1, tab);
      if (found === token) return Number(lines.slice(tab + 1, end));
      if (found < token) low = end;
      else high = start;
    }
    return undefined;
  };
  return { get, has: (token: string) => get(token) !== undefined };
}
