import { attempt, InkwellError, invalid } from "../base/errors.ts";
import { describeFile, type Entry } from "../entry/entry.ts";
import { FIELD_KEYS } from "../entry/fields.ts";
import { withKeysOf } from "../entry/merge/entry.ts";
import { mergeText } from "../entry/merge/text.ts";
import { parseFile } from "../entry/parse.ts";
import { isMarkedPrivate } from "../entry/privacy.ts";
import { renderChange } from "../entry/render.ts";
import { lineageOf, resolveEntry } from "../knowledge/catalog/index.ts";
import { watchDependents } from "../knowledge/doubts/index.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { originalOf } from "../knowledge/read/index.ts";
import { entryToChange, noteOf, remove, resultOf } from "../knowledge/write/index.ts";
import { pathInRoot } from "../store/root.ts";
import { COPY_PREFIX, readNotice } from "./merge/conflict-notice.ts";
import type { Sync } from "./sync.ts";

export interface Stores {
  knowledge: Knowledge;
  sync?: Sync;
}

/** The text that both sides changed, if history or git still has it. */
async function baseTextOf({ knowledge, sync }: Stores, original: Entry, copy: Entry) {
  const { base } = readNotice(copy);
  if (!base) return undefined;
  // The entry that clashed may have been superseded by `original`.
  for (const { id } of lineageOf(knowledge.catalog, original)) {
    const bytes =
      knowledge.history.copyOf(id, base)?.read() ??
      (await (await sync?.versions(id))?.find(({ fileVersion }) => fileVersion === base)?.read?.());
    if (bytes) return parseFile(bytes).body;
  }
  return undefined;
}

/** The original's file with the copy's side of each clash. All that did not clash stays as it is. */
function withClashesFrom(original: Buffer, copy: Buffer, key: string, baseText?: string): Buffer {
  const [file, copied] = [parseFile(original), parseFile(copy)];
  const { clashes, withheld, text } = readNotice(describeFile(copied, key));
  const keys = clashes.filter(
    (name) => name !== "id" && (file.values.has(name) || copied.values.has(name) || name in withheld),
  );
  const known = FIELD_KEYS.filter((name) => keys.includes(name));
  const others = keys.filter((name) => !known.some((own) => own === name));
  const lost = { ...copied.fields, ...withheld };
  const fields = Object.fromEntries(known.map((name) => [name, lost[name] ?? ""]));
  if (isMarkedPrivate(copied)) fields.private = "true";
  const merged = baseText === undefined ? text : mergeText(baseText, file.body, text).value;
  const hasTextClash = clashes.includes("content") || keys.length === 0;
  const change = { fields, body: hasTextClash ? merged : file.body, titleFollows: true };
  return renderChange(withKeysOf(file, copied, others), pathInRoot(key), change).bytes;
}

/** The original as `resolveConflict` would leave it. */
export async function previewResolution(stores: Stores, original: Entry, copy: Entry) {
  const [first, second] = [original, copy].map(({ key }) => stores.knowledge.files.bytesOf(key));
  if (!first || !second || original.problem) return undefined;
  const baseText = await baseTextOf(stores, original, copy);
  const resolved = attempt(() => withClashesFrom(first, second, original.key, baseText), InkwellError);
  return resolved && describeFile(parseFile(resolved), original.key);
}

/** Gives the original the copy's side of each clash, and forgets the copy. */
export async function resolveConflict(
  stores: Stores,
  request: { entry_id: string; expected_version?: string },
  caller: Caller,
) {
  const { knowledge } = stores;
  const pair = () => {
    const copy = resolveEntry(knowledge.catalog, request.entry_id);
    const original = originalOf(knowledge.catalog, copy);
    if (original) return [original, copy] as const;
    throw invalid(`That entry is no conflict copy; name one titled "${COPY_PREFIX}…".`);
  };
  await knowledge.refresh();
  const baseText = await baseTextOf(stores, ...pair());
  return knowledge.write(async (transaction) => {
    const writing = { knowledge, transaction, caller, reason: "Resolved a sync conflict" };
    const [original, copy] = pair();
    const old = entryToChange(writing, original, request.expected_version);
    const bytes = withClashesFrom(transaction.read(old), transaction.read(copy), old.key, baseText);
    const nowStale = watchDependents(knowledge.catalog, old, caller.project);
    const entry = await transaction.put(old.key, bytes, noteOf(writing, "updated"), old);
    if (baseText === undefined && entry.body !== old.body)
      transaction.warnings.push(
        `The version that both sides edited is unknown, so the copy's whole text replaced that of version ${old.version}; history has it.`,
      );
    await remove(writing, copy);
    return resultOf(writing, { entry, action: "updated", nowStale: nowStale() }, false);
  });
}
