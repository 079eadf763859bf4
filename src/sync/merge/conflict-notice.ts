import { entryAddress } from "../../base/entry-address.ts";
import { parseJson } from "../../base/json.ts";
import { collapse } from "../../base/text.ts";
import { CONFLICT_LINK } from "../../knowledge/doubts/index.ts";
import type { Retirement } from "./retirement.ts";

export const COPY_PREFIX = "[Sync Conflict] ";

/** What the first line of a conflict copy says. */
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

/** A copy's notice, and its text without it. If the notice names no clash, the whole text counts as one. */
export function readNotice(body: string): ConflictNotice & { text: string } {
  const said = LINE.exec(body)?.[1] ?? "";
  const [, list = "content"] = /^ in: (.+?)(?: \(|\.(?: |$))/.exec(said) ?? [];
  const values = said.matchAll(/It had (type|resource|deprecated): ("(?:[^"\\]|\\.)*")/g);
  // The first release put the reason for a deprecation in brackets after the list.
  const [, deprecated] = /^ in: [^.(]+ \((.*)\)\. Put what/.exec(said) ?? [];
  return {
    clashes: list.split(", "),
    base: /Both are edits of version (\w+)/.exec(said)?.[1],
    withheld: {
      ...(deprecated && { deprecated }),
      ...Object.fromEntries(values.map(([, key, value = ""]) => [key, parseJson<string>(value) ?? ""])),
    },
    text: body.replace(LINE, "").replace(/^\n+|\n+$/g, ""),
  };
}
