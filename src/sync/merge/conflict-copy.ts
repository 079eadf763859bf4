import { posix } from "node:path";
import { attempt, InkwellError } from "../../base/errors.ts";
import { sha256, shortHash, uuidFrom } from "../../base/hash.ts";
import { LIMITS } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import { DEFAULT_TYPE, describeFile, type FileNaming, fileNameFor, idFromPath } from "../../entry/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { isMarkedPrivate } from "../../entry/privacy.ts";
import { renderChange, renderNew } from "../../entry/render.ts";
import { rulesOf, type Schema } from "../../entry/schema.ts";
import { COPY_PREFIX, noticeText, recordOf } from "./conflict-notice.ts";
import type { Retirement } from "./retirement.ts";

export interface MergeRules {
  schema: Schema;
  fileNames: FileNaming;
}

export interface File {
  /** Under `entries/`. */
  path: string;
  bytes: Buffer;
}

interface Conflict {
  lost: Buffer;
  base?: Buffer;
  clashes: string[];
  /** What became of the entry while it was edited. */
  retirement?: Retirement;
}

export const copyIdOf = (rivalId: string, lost: Buffer) => uuidFrom(`conflict:${rivalId}:${sha256(lost)}`);

/** Saves the losing side of a conflict as an entry beside the winner. The result is deterministic. */
export function conflictCopy(
  { lost, base, clashes, retirement }: Conflict,
  winner: File,
  rules: MergeRules,
): File {
  const file = parseFile(lost);
  const ours = describeFile(file, winner.path);
  const winning = parseFile(winner.bytes);
  const theirs = describeFile(winning, winner.path);
  const rival = theirs.id ?? idFromPath(winner.path);
  const id = copyIdOf(rival, lost);
  const title = clip(COPY_PREFIX + ours.title, LIMITS.titleCharacters);
  const path = posix.join(posix.dirname(winner.path), fileNameFor(title, id, rules.fileNames));

  const fields = {
    id,
    title,
    // The copy must not pass for the original: as a second hub, in its supersede chain, or by an alias.
    ...(rulesOf(rules.schema, ours.type).membership_target && {
      type: DEFAULT_TYPE,
      resource: "",
      part_of: [rival],
    }),
    supersedes: "",
    superseded_by: "",
    deprecated: "",
    aliases: [],
    // It has the text of one side and the title of the other.
    ...([file, winning].some(isMarkedPrivate) && { private: "true" }),
  };
  const withheld = (["type", "resource", "deprecated"] as const).flatMap((key) =>
    key in fields && clashes.includes(key) && ours[key] ? [[key, ours[key]]] : [],
  );
  const facts = { clashes, base: base && shortHash(base), withheld: Object.fromEntries(withheld) };
  Object.assign(fields, { sync_conflict: recordOf(facts, ours.title) });
  // The notice goes above the text, where an unclosed code fence cannot swallow its link.
  const notice = noticeText({ id: rival, title: theirs.title }, facts, retirement);
  const render = () =>
    file.problem
      ? renderNew({ part_of: ours.part_of, ...fields }, `${notice}\n\n${file.text.replace(/\r\n?/g, "\n")}`)
      : renderChange(file, path, { fields, body: `${notice}\n\n${file.body}`, isCopy: true }).bytes;
  // If the notice does not fit, keep the text unchanged; doctor will report the duplicate id.
  return { path, bytes: attempt(render, InkwellError) ?? lost };
}
