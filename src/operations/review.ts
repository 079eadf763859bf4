import * as z from "zod/mini";
import { type ErrorCode, HTTP_STATUS, InkwellError, invalid, toFailure, toolError } from "../base/errors.ts";
import { sparse } from "../base/sparse.ts";
import { review as settle, VERDICTS } from "../knowledge/write/index.ts";
import { evidenceList, withScreened } from "./evidence.ts";
import { defineOperation } from "./operation.ts";
import { consequences, fields, named, result } from "./outputs.ts";
import { type ArgumentsOf, choice, forPeople, list, required, text } from "./parameters.ts";
import { entryId } from "./shared-parameters.ts";

const MOST_AT_ONCE = 200;

const parameters = () => ({
  entry_id: { ...text(), help: entryId.help },
  entry_ids: forPeople(list("Several, for one verdict")),
  verdict: required(choice(VERDICTS)),
  other_id: text(),
  evidence: evidenceList("Replaces the old. With entry_ids, each names its entry_id", true),
  reason: text(),
  expected_version: text(),
});
type Arguments = ArgumentsOf<ReturnType<typeof parameters>>;

const reviewed = () => ({ ...named(), action: z.string(), version: z.string() });

export const review = defineOperation({
  name: "review",
  summary: "Confirm or deprecate entries, flag them as of no use, or settle two on the same subject",
  description: () =>
    "Once you have checked an entry, confirm or deprecate it; while a name or quote is gone, confirm needs evidence or a reason. Of two on one subject, replace retires entry_id for other_id; distinct keeps both. unhelpful: it was shown to you and was of no use.",
  parameters,
  positional: ["entry_id", "verdict", "other_id"],
  output: () =>
    z.union([
      result(reviewed(), consequences()),
      result(
        { success: z.boolean(), reviewed: z.array(fields(reviewed(), consequences())) },
        {
          failed: z.array(
            z.object({
              entry_id: z.string(),
              error: z.string(),
              code: z.enum(Object.keys(HTTP_STATUS) as [ErrorCode]),
            }),
          ),
        },
      ),
    ]),
  examples: [
    "review 3f6c1a52 confirm",
    'review 3f6c1a52 confirm --evidence "src/retry.ts: MAX_TRIES = 5"',
    'review deprecate --entry-ids 3f6c1a52,9b1e07c4 --reason "The pooler is gone"',
    "review 3f6c1a52 replace 9b1e07c4",
  ],
  effect: "writes",
  idempotent: true,
  hasWritten: (result) =>
    ("reviewed" in result ? result.reviewed : [result]).some(({ action }) => action !== "flagged"),
  run: (args, { knowledge, caller }) =>
    reviewEach(args, (one) =>
      withScreened(one.evidence, knowledge.checkouts.checkerFor(caller), (evidence) =>
        settle(knowledge, { ...one, evidence }, caller),
      ),
    ),
});

/** Calls `reviewOne` for the entry, or for each of `entry_ids`. One that fails does not stop the others. */
export async function reviewEach<Result extends object>(
  { entry_id, entry_ids = [], ...rest }: Arguments,
  reviewOne: (args: Omit<Arguments, "entry_ids"> & { entry_id: string }) => Promise<Result>,
) {
  if (entry_ids.length === 0 && entry_id?.trim()) return reviewOne({ ...rest, entry_id });
  const ids = [...new Set([...(entry_id ? [entry_id] : []), ...entry_ids])];
  if (ids.length === 0)
    throw toolError("invalid", "review needs entry_id", "pass it, or entry_ids for several");
  if (ids.length > MOST_AT_ONCE) throw invalid(`review takes ${MOST_AT_ONCE} entries at a time; pass fewer.`);
  if (ids.length > 1 && (rest.other_id || rest.expected_version))
    throw invalid("other_id and expected_version are about one entry; pass it as entry_id.");
  const isFor = (id: string, { entry_id: owner = ids.length === 1 ? id : "" }) =>
    owner === id ||
    (Math.min(owner.length, id.length) >= 8 && (id.startsWith(owner) || owner.startsWith(id)));
  if (rest.evidence?.some((item) => !ids.some((id) => isFor(id, item))))
    throw invalid(
      'With entry_ids, evidence must say which of them it is for; pass each item as {"entry_id", "file", "quote"}.',
    );

  const [reviewed, failed]: [Result[], { entry_id: string; error: string; code: ErrorCode }[]] = [[], []];
  for (const id of ids) {
    try {
      reviewed.push(
        await reviewOne({
          ...rest,
          entry_id: id,
          evidence: rest.evidence?.filter((item) => isFor(id, item)),
        }),
      );
    } catch (error) {
      // What stops the first write, such as a full disk or a read-only key, would stop them all.
      if (reviewed.length === 0 && !(error instanceof InkwellError && IS_OF_ONE_ENTRY.has(error.code)))
        throw error;
      const { error: message, code } = toFailure(error);
      failed.push({ entry_id: id, error: message, code });
    }
  }
  return { success: failed.length === 0, reviewed, ...sparse({ failed }) };
}

const IS_OF_ONE_ENTRY = new Set<ErrorCode>([
  "invalid",
  "not_found",
  "ambiguous",
  "version_conflict",
  "too_large",
  "secret",
]);
