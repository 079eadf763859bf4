import { describeFile } from "../../entry/entry.ts";
import { type FieldKey, sameValue } from "../../entry/fields.ts";
import { parseFile } from "../../entry/parse.ts";

export type Retirement = "superseded" | "deprecated";

/** The fields that an author sets, as opposed to Inkwell's bookkeeping. */
const STATED: FieldKey[] = [
  "title",
  "tags",
  "type",
  "resource",
  "part_of",
  "valid_at",
  "cues",
  "evidence",
  "commands",
  "applies_to",
  "inkwell_pinned",
];

/** One side's version of an entry, and whether that side added a file that supersedes it. */
export interface Version {
  bytes: Buffer;
  hasSuccessor: boolean;
}

/**
 * If `retirer` retired the entry while `editor` changed it: how, and the keys (or "content") of that edit. The two
 * changes merge cleanly, which would leave the edit where no search finds it.
 */
export function editOfRetired(base: { path: string; bytes: Buffer }, editor: Version, retirer: Version) {
  if (editor.bytes.equals(base.bytes)) return undefined;
  const read = ({ bytes, hasSuccessor }: Version) => {
    const data = describeFile(parseFile(bytes), base.path);
    const retirement: Retirement | undefined =
      hasSuccessor || data.superseded_by ? "superseded" : data.deprecated ? "deprecated" : undefined;
    return { ...data, retirement };
  };
  const [before, edited, retired] = [read({ ...base, hasSuccessor: false }), read(editor), read(retirer)];
  const { retirement } = retired;
  if (!retirement || before.retirement || edited.retirement) return undefined;
  const clashes: string[] = STATED.filter((key) =>
    [before, retired].every((other) => !sameValue(edited[key], other[key])),
  );
  if (edited.body !== before.body && edited.body !== retired.body) clashes.push("content");
  if (clashes.length === 0) return undefined;
  return { retirement, clashes: retirement === "deprecated" ? [...clashes, "deprecated"] : clashes };
}
