import { MONTHS } from "../dates.ts";
import type { RawValue, Values } from "../fields.ts";

const PROPERTY = /^(?:- | *)([\w-]+):: (.+)$/gm;
const LIST_ITEM = /#?\[\[([^[\]]+)\]\]|#([^\s,]+)|([^\s,][^,#[]*)/g;
const JOURNAL = /(?:^|\/)journals\/(\d{4})_(0[1-9]|1[0-2])_([0-3]\d)\.md$/;
/** How Logseq writes the characters that a file's name cannot have. */
const ESCAPE = /(?<=[^_])___(?=[^_])|%(?:2[23AEF]|3[ACEF]|5C|7C)/g;

/** Logseq's `key:: value` lines, under the keys that YAML would use. */
export function logseqMetadata(header: string): Values | undefined {
  const values = new Map<string, RawValue>();
  for (const [, name = "", text = ""] of header.matchAll(PROPERTY)) {
    const key = name.toLowerCase().replace(/^alias$/, "aliases");
    values.set(key, key === "tags" || key === "aliases" ? itemsOf(text) : text.trim());
  }
  return values.size ? values : undefined;
}

/** The title that Logseq takes from a file's path. */
export function logseqPageName(path: string): string | undefined {
  if (!/[_%]/.test(path)) return undefined;
  const [, year, month, day] = JOURNAL.exec(path) ?? [];
  if (year) return `${MONTHS[Number(month) - 1]} ${ordinal(Number(day))}, ${year}`;
  const stem = path.slice(path.lastIndexOf("/") + 1, -".md".length);
  const name = stem.replace(ESCAPE, (mark) => (mark === "___" ? "/" : decodeURIComponent(mark)));
  return name === stem ? undefined : name.normalize("NFC");
}

function itemsOf(text: string): string[] {
  return [...text.matchAll(LIST_ITEM)].map(([, page, tag, plain]) => (page ?? tag ?? plain ?? "").trim());
}

function ordinal(day: number): string {
  return day + ((day < 11 || day > 13 ? ["th", "st", "nd", "rd"][day % 10] : undefined) ?? "th");
}
