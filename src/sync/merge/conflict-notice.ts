import { entryAddress } from "../../base/entry-address.ts";
import { sparse } from "../../base/sparse.ts";
import { collapse } from "../../base/text.ts";
import type { EntryData } from "../../entry/entry.ts";
import { oldConflictRecord } from "../../entry/old-sentences.ts";
import { CONFLICT_LINK } from "../../knowledge/doubts/index.ts";
import type { Retirement } from "./retirement.ts";

export const COPY_PREFIX = "[Sync Conflict] ";

/** A conflict copy has this as its `sync_conflict`, and says it in words on its first line. */
export interface ConflictNotice {
  /** Frontmatter keys, and "content". */
  clashes: string[];
  /** The version that both sides changed. */
  base?: string;
  /** Values that clashed, and that the copy cannot have in its own frontmatter. */
  withheld: Record<string, string>;
}

const LINE = new RegExp(String.raw`^.*\]\(kb://[^\s)]*#${CONFLICT_LINK}[^\s)]*\)(.*)$`, "m");

export function noticeText(
  rival: { id: string; title: string },
  { clashes, base, withheld }: ConflictNotice,
  retirement?: Retirement,
) {
  const label = collapse(rival.title).replace(/[[\]`\\]/g, "");
  return [
    `This version clashed with [${label}](${entryAddress(rival.id)}#${CONFLICT_LINK}) in: ${clashes.join(", ")}.`,
    ...Object.entries(withheld).map(([key, value]) => `It had ${key}: ${JSON.stringify(value)}.`),
    ...(base ? [`Both are edits of version ${base}.`] : []),
    ...(retirement ? [`That entry was ${retirement} meanwhile.`] : []),
    `Put what should stay ${retirement ? "in a current entry" : "there"}, then forget this copy.`,
  ].join(" ");
}

export function recordOf({ clashes, base, withheld }: ConflictNotice, title: string): Record<string, string> {
  return {
    clashes: clashes.join(", "),
    ...sparse({ base, title: clashes.includes("title") && title }),
    ...withheld,
  };
}

/** What a copy records, and its text without the line that links to its rival. By default the whole text clashed. */
export function readNotice({ sync_conflict, title, body }: EntryData): ConflictNotice & { text: string } {
  const {
    clashes = "content",
    base,
    ...withheld
  } = sync_conflict ?? oldConflictRecord(title, LINE.exec(body)?.[1] ?? "");
  const text = body.replace(LINE, "").replace(/^\n+|\n+$/g, "");
  return { clashes: clashes.split(", "), base, withheld: sparse(withheld) as Record<string, string>, text };
}
