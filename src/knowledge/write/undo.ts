import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { type InkwellError, toolError } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import type { Entry } from "../../entry/entry.ts";
import { mergeEntry } from "../../entry/merge/entry.ts";
import { linesNotIn } from "../../entry/merge/hunks.ts";
import { parseFile } from "../../entry/parse.ts";
import { renderChange } from "../../entry/render.ts";
import { lastCommitOf } from "../../git/last-commit.ts";
import type { ChangeRecord } from "../../store/change-log.ts";
import { rootOf } from "../../store/root.ts";
import { latestOf, lineageOf, successorOf } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, writerOf } from "../projects/index.ts";
import type { WriteContext } from "./context.ts";

// An undo takes back the user's last change and keeps what came after it: by sync, git, a server or hand. Only an
// overwrite or a deletion by hand is itself taken for the change to undo.

/** The file that an undo writes, and the version that it goes back to. */
export interface Undo {
  version: string;
  bytes: Buffer;
  reason?: string;
}

export const isOwn = ({ action, writer }: ChangeRecord, caller: Caller) =>
  action !== "pulled" && writer === writerOf(caller);

/** Reverts the caller's last change and keeps later ones. Undefined if restoring the previous version does that. */
export async function undoKeepingLater(writing: WriteContext, entry: Entry): Promise<Undo | undefined> {
  const { knowledge, transaction, caller } = writing;
  if (successorOf(knowledge.catalog, entry)) return void refuseOthersSuccessor(writing, entry);
  const log = [...knowledge.history.changes(entry.id)];
  const [last, own] = [log[0], log.find((change) => isOwn(change, caller))];
  const now = transaction.read(entry);
  const written =
    last && last.version !== entry.version && (await lastWritten(knowledge, last, entry.key, now));
  const isByHand = written && !written.bytes.equals(now);
  if (isByHand && isOverwrite(written.bytes, now)) {
    warnOfDroppedText(writing, entry, written.bytes);
    return written;
  }
  if (!last || (own === last && last.version === entry.version)) return undefined;
  if (!own && last.version === entry.version) {
    transaction.warnings.push(`You had not changed this entry, so that undid a change by ${last.source}.`);
    return undefined;
  }

  const [after, before] = [own?.version, own?.previous].map((version) =>
    copyOf(knowledge, entry.id, version),
  );
  if (!own?.previous || !after || !before)
    throw changedSince("there is no edit of yours to undo, and others have changed it", own ?? last);
  const undone = mergeEntry(after, before, now);
  if (undone.clashes.length)
    throw changedSince(`your last change clashes with a later one in ${undone.clashes.join(", ")}`, own);
  if (isByHand && isSameText(undone.bytes, now)) {
    // An editor saved a buffer from before the change, and so overwrote it.
    const redone = mergeEntry(before, after, now);
    if (!redone.clashes.length && !isSameText(redone.bytes, now))
      return { version: own.version, bytes: redone.bytes, reason: `Brought back version ${own.version}` };
  }
  if (own.version !== entry.version)
    transaction.warnings.push(
      "The entry has changed since your last change. Only yours is undone; to undo the others, restore a version.",
    );
  return { version: own.previous, bytes: undone.bytes, reason: `Undid version ${own.version}` };
}

/** The undo for an entry whose file has gone or, as `damaged`, has lost its id. None if history has nothing. */
export async function undoLoss(
  writing: WriteContext,
  last: ChangeRecord,
  damaged?: Entry,
): Promise<Undo | undefined> {
  const { knowledge, transaction } = writing;
  const now = damaged && transaction.read(damaged);
  const written = await lastWritten(knowledge, last, last.key, now);
  if (!written || !now || (!written.bytes.equals(now) && isOverwrite(written.bytes, now))) return written;
  const [file, old] = [parseFile(now), parseFile(copyOf(knowledge, last.id, last.version) ?? now)];
  if (file.problem) throw changedSince("its file has new text, and a broken frontmatter", last);
  // Only what is missing comes back: the id, or the whole frontmatter.
  const change = { fields: {}, body: file.body };
  return {
    version: last.version,
    bytes: file.regions.yaml ? now : renderChange(old, last.key, change).bytes,
  };
}

export function warnOfDroppedText({ transaction }: WriteContext, replaced: Entry, bytes: Buffer): void {
  if (linesNotIn(replaced.body, parseFile(bytes).text).length)
    transaction.warnings.push(
      `The file had text that this version lacks; to have that instead, restore version ${replaced.version}.`,
    );
}

/** The newest version that was not edited by hand: the `last` in history, or a later one from git. */
async function lastWritten(
  knowledge: Knowledge,
  last: ChangeRecord,
  key: string,
  now?: Buffer,
): Promise<Undo | undefined> {
  const commit = await committedAt(knowledge, key);
  const version = commit && shortHash(commit.bytes);
  // Sync commits hand edits automatically, so in its clones the user's own commit may still be an accident.
  if (commit && version && (rootOf(key).isRepository || !commit.isByUser)) {
    const isNew = !knowledge.history.versions(last.id).some((saved) => saved.version === version);
    // A commit's time is in whole seconds.
    const isLater = commit.time + 1000 > Date.parse(last.date);
    const isThisEntry = (parseFile(commit.bytes).fields.id ?? last.id) === last.id;
    if (isThisEntry && (now?.equals(commit.bytes) ? isNew || isLater : isNew && isLater))
      return { version, bytes: commit.bytes };
  }
  const bytes = copyOf(knowledge, last.id, last.version);
  return bytes && { version: last.version, bytes };
}

function committedAt({ files, options }: Knowledge, key: string) {
  const root = rootOf(key);
  if (root.isPrivate || !files.covers(key)) return undefined;
  const top = rootOf(key).isRepository
    ? options.layout.checkout?.checkout
    : dirname(files.pathOf(root.keyOf("")));
  if (!top || !existsSync(join(top, ".git"))) return undefined;
  return lastCommitOf(top, relative(top, files.pathOf(key)).replaceAll(sep, "/"));
}

/** Whether a file only lost text, or kept none of its lines. Otherwise someone has edited it. */
function isOverwrite(before: Buffer, now: Buffer): boolean {
  const [old, file] = [parseFile(before), parseFile(now)];
  if (linesNotIn(file.problem ? file.body : file.text, old.text).length === 0) return true;
  const lines = linesNotIn(old.body, "").filter((line) => /[\p{L}\p{N}]/u.test(line));
  return lines.length > 0 && !lines.some((line) => file.body.includes(line));
}

/** Undoing a change to a superseded entry puts its old text in place of its successor's. */
function refuseOthersSuccessor(
  { knowledge: { catalog, history }, caller }: WriteContext,
  entry: Entry,
): void {
  const latest = latestOf(catalog, entry);
  const later = new Set(lineageOf(catalog, latest)).difference(new Set(lineageOf(catalog, entry)));
  const isAllOwn = ({ id, version }: Entry) => {
    const log = [...history.changes(id)];
    const versions = [version, ...log.map(({ previous }) => previous)];
    return (
      log.length > 0 && log.every((change, i) => isOwn(change, caller) && change.version === versions[i])
    );
  };
  if (!later.values().every(isAllOwn))
    throw toolError(
      "version_conflict",
      `Nothing was undone: the entry is superseded by ${latest.id}, which has text by others`,
      "edit that entry, or forget it to make this one current",
    );
}

function copyOf({ history }: Knowledge, id: string, version: string | undefined): Buffer | undefined {
  return version ? history.copyOf(id, version)?.read() : undefined;
}

const isSameText = (a: Buffer, b: Buffer) => parseFile(a).body === parseFile(b).body;

function changedSince(cause: string, { previous, version }: ChangeRecord): InkwellError {
  return toolError(
    "version_conflict",
    `Nothing was undone: ${cause}`,
    `correct the entry with edit or, to drop every later change, restore version ${previous ?? version}`,
  );
}
