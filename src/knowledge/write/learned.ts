import { invalid } from "../../base/errors.ts";
import { isoDay, parseTime } from "../../base/time.ts";
import { type Entry, validFrom } from "../../entry/entry.ts";
import { LEARNED_TAG, normaliseTags } from "../../entry/fields.ts";
import { rootOf } from "../../store/root.ts";
import type { UpdateRequest } from "./update.ts";

/** The request for an entry that was learned from the past. `old` is the entry that it would change. */
export function asLearned<T extends UpdateRequest & { entry_id?: string }>(request: T, old?: Entry): T {
  const tags = normaliseTags([...(request.tags ?? old?.tags ?? []), LEARNED_TAG]);
  if (!old) return { ...request, tags };
  if (!rootOf(old.key).isPrivate)
    throw invalid("That entry is shared, and what is learned from the past is private; leave out entry_id.");
  // The past is read from the newest back, so the stored statement is often the later one.
  const since = validFrom(old) ?? old.modified;
  if (since <= (parseTime(request.valid_at) ?? since)) return { ...request, tags };
  if (!request.entry_id || request.supersede)
    throw invalid(
      `Nothing was written: ${old.id} is of ${isoDay(since)}, and so later; to add a detail to it, pass it as entry_id, without supersede.`,
    );
  return { ...request, tags, valid_at: undefined };
}
