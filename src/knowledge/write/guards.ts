import { InkwellError, invalid } from "../../base/errors.ts";
import { LIMITS, refuseLargeEntry, tooLarge } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { isPinned } from "../roots/index.ts";
import type { WriteContext } from "./context.ts";

export function refuseOversized(request: {
  title?: string;
  tags?: string[];
  cues?: string[];
  content?: string;
  reason?: string;
  source?: string;
}): void {
  const { title, tags, cues = [], content } = request;
  if (isLonger(title, LIMITS.titleCharacters))
    throw tooLarge("The title", "500 characters", "shorten it and put the rest in the content");
  for (const name of ["reason", "source"] as const) {
    if (isLonger(request[name], LIMITS.reasonCharacters))
      throw tooLarge(`The ${name}`, "2,000 characters", "shorten it and put the rest in the content");
  }
  if (tags && tags.length > LIMITS.tags)
    throw tooLarge("The number of tags", "64", "keep the most telling ones");
  if (cues.length > LIMITS.cues) throw tooLarge("The number of cues", "5", "keep the likeliest ones");
  if (cues.some((cue) => isLonger(cue, LIMITS.cueCharacters)))
    throw tooLarge("A cue", "300 characters", "make it one short question or task");
  if (content) refuseLargeEntry(Buffer.byteLength(content));
}

const isLonger = (text: string | undefined, characters: number) =>
  text !== undefined && text.length > characters && [...text].length > characters;

export function refuseOtherVersion(entry: Entry, expected: string | undefined): void {
  if (!expected || expected === entry.version) return;
  const message = `The entry has changed since version ${expected}; recall it, then redo the change on what it says now.`;
  throw new InkwellError("version_conflict", message, { reason: "entry_changed", version: entry.version });
}

/** It guards against a slip, and is no lock. The dashboard's user is a person, and agents use the command line too. */
export function refusePinned({ knowledge, caller }: WriteContext, entry: Entry): void {
  if (caller.lacksTools || !isPinned(knowledge, entry)) return;
  throw invalid(
    `"${clip(entry.title, 80)}" is pinned, so only the user may change it; ask the user, who can edit it in the dashboard or run "inkwell unpin".`,
  );
}
