import { structuredPatch } from "diff";
import { clip } from "../../base/text.ts";
import { type Entry, fingerprint } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { latestOf } from "../catalog/index.ts";
import { type Cause, recorded } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";

const SHOWN_CHARACTERS = 1200;
const VERSIONS_SEARCHED = 100;

/** A cause with the lines that changed in its source since the entry was checked, where history has them. */
export function withWhatChanged({ catalog, history }: Knowledge, entry: Entry, cause: Cause) {
  const target = catalog.get(cause.id);
  if (target?.deprecated && cause.reason === "deprecated") return { ...cause, deprecated: target.deprecated };
  if (!["changed", "superseded", "gone"].includes(cause.reason)) return cause;

  const wanted = recorded(entry, cause.id);
  const earlier = history
    .versions(cause.id)
    .values()
    .take(VERSIONS_SEARCHED)
    .map(({ read }) => parseFile(read()).body)
    .find((body) => fingerprint(body) === wanted);
  const before = earlier ?? (cause.reason === "superseded" ? target?.body : undefined);
  const diff = before === undefined ? "" : changedLines(before, target ? latestOf(catalog, target).body : "");
  // Only history still knows what a forgotten entry was called.
  const last = target ? undefined : history.versions(cause.id)[0];
  const title = (last && parseFile(last.read()).fields.title) ?? cause.title;
  return diff ? { ...cause, title, diff } : { ...cause, title };
}

function changedLines(before: string, after: string): string {
  const patch = structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", { context: 0, timeout: 200 });
  const lines = patch?.hunks.flatMap((hunk) => hunk.lines).filter((line) => line.length > 1);
  return clip(lines?.map((line) => clip(line, SHOWN_CHARACTERS / 2)).join("\n") ?? "", SHOWN_CHARACTERS);
}
