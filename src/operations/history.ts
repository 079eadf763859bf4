import * as z from "zod/mini";
import { invalid, isError } from "../base/errors.ts";
import { isUuid } from "../base/hash.ts";
import { LIMITS } from "../base/limits.ts";
import { shortened } from "../base/shorten.ts";
import { sparse } from "../base/sparse.ts";
import { clip } from "../base/text.ts";
import { shownTitle } from "../entry/bounds.ts";
import { describeFile } from "../entry/entry.ts";
import { normaliseId } from "../entry/fields.ts";
import { parseFile } from "../entry/parse.ts";
import {
  DETAIL_TOKENS,
  findVersion,
  interleaved,
  lastKeyOf,
  originOf,
  resolveEverStored,
  sourceOf,
  type Version,
  versionsOf,
} from "../knowledge/read/index.ts";
import { recoverIfLost, restore } from "../knowledge/write/index.ts";
import { defineOperation, type Store } from "./operation.ts";
import { consequences, described, fields, named, origin, result, strings, written } from "./outputs.ts";
import { count, flag, forPeople, text } from "./parameters.ts";

function rowOf({ id, title, version, date, action, previous, source, reason, missing }: Version) {
  // A line of the log can be of any length.
  const details = {
    source: source && clip(source, LIMITS.reasonCharacters),
    reason: reason && clip(reason, LIMITS.reasonCharacters),
  };
  return {
    id,
    title: shownTitle(title),
    version,
    date,
    action,
    ...sparse({ previous, ...details, missing }),
  };
}

/** A commit that only repeats one of the store's own changes is left out. */
async function recentChanges({ knowledge, sync }: Store, limit: number): Promise<Version[]> {
  const own = [...knowledge.history.changes().take(limit)];
  if (!sync) return own;
  const nameOf = (id: string, version: string, action: string) => `${id} ${version} ${action === "deleted"}`;
  const seen = new Set(own.map(({ id, version, action }) => nameOf(id, version, action)));
  const commits = await sync.recentVersions(limit);
  const others = commits.filter(({ id, fileVersion, action }) => !seen.has(nameOf(id, fileVersion, action)));
  return interleaved<Version>(own, others).slice(0, limit);
}

/** Falls back to git, by full id only, for an entry that was deleted before this store saw it. */
async function idOf({ knowledge, sync }: Store, reference: string): Promise<string> {
  try {
    return resolveEverStored(knowledge, reference);
  } catch (error) {
    const id = normaliseId(reference);
    if (isError(error, "not_found") && isUuid(id) && (await sync?.versions(id))?.length) return id;
    throw error;
  }
}

export const history = defineOperation({
  name: "history",
  summary: "List, read and undo changes",
  description: () =>
    "List an entry's versions, or all recent changes. version reads one; restore writes it back, or undoes your last change.",
  parameters: () => ({
    entry_id: forPeople(text("A forgotten entry too")),
    version: text(),
    restore: flag(),
    expected_version: text(),
    limit: count({ default: 50, min: 1, max: 5000 }),
  }),
  positional: ["entry_id", "version"],
  output: () => {
    const change = { ...named(), version: z.string(), date: z.string(), action: z.string() };
    const details = { previous: z.string(), source: z.string(), reason: z.string(), missing: z.boolean() };
    const frontmatter = {
      resource: z.string(),
      valid_at: z.string(),
      supersedes: z.string(),
      superseded_by: z.string(),
      created: z.string(),
      updated: z.string(),
      aliases: strings(),
      cues: strings(),
      evidence: z.array(fields({ file: z.string(), quote: z.string() }, { absent: z.boolean() })),
      deprecated: z.string(),
      private: z.string(),
      checked: z.record(z.string(), z.string()),
      anchors: z.record(z.string(), z.string()),
      distinct: z.record(z.string(), z.string()),
      sync_conflict: z.record(z.string(), z.string()),
    };
    return z.union([
      result({ versions: z.array(fields(change, details)) }, { total: z.number() }),
      result(
        { ...change, ...described(), part_of: strings(), content: z.string() },
        { ...details, ...frontmatter, ...origin(), truncated: z.boolean() },
      ),
      result(written(), consequences()),
    ]);
  },
  examples: ["history", "history 3f6c1a52 9b1e07c4d2aa", "history 3f6c1a52 --restore"],
  effect: "writes",
  writesWith: (args) => Boolean(args.restore),
  async run({ entry_id, limit, ...args }, store) {
    const { knowledge, sync, caller } = store;
    // Commits are listed by 12 digits, but a longer hash is accepted too.
    const version = args.version?.replace(/^([0-9a-f]{12})[0-9a-f]+$/, "$1");
    await knowledge.refresh();
    if (!entry_id && (version || args.restore))
      throw invalid("version and restore need entry_id; pass the id from the list of changes.");
    if (!entry_id) return { versions: (await recentChanges(store, limit)).map(rowOf) };

    const recovered = args.restore && !version && (await recoverIfLost(knowledge, entry_id, caller));
    if (recovered) return recovered;
    const id = await idOf(store, entry_id);
    const commits = (await sync?.versions(id, version)) ?? [];
    const known = knowledge.catalog.get(id);
    const now = known && knowledge.reread(known)?.version;
    if (args.restore) {
      // To undo, git is asked only if the store itself has seen no other version.
      const isUnseen =
        !version && commits.length > 0 && versionsOf(knowledge, id).every((own) => own.version === now);
      const earlier = commits.filter(({ fileVersion }) => fileVersion !== now);
      const fromGit = version ? commits : isUnseen ? earlier : [];
      const request = { id, version: version || undefined, expected_version: args.expected_version };
      return restore(knowledge, request, caller, fromGit);
    }
    const versions = versionsOf(knowledge, id, commits);
    if (!version)
      return {
        versions: versions.slice(0, limit).map(rowOf),
        ...sparse({ total: versions.length > limit && versions.length }),
      };

    const found = await findVersion(versions, version);
    const file = parseFile(found.bytes);
    const key = known?.key ?? lastKeyOf(knowledge, id) ?? id;
    const { title, tags, type, part_of, body, deprecated, deprecationCode } = describeFile(file, key);
    const source = sourceOf(knowledge, { id, key, source: file.fields.source });
    const details = {
      ...file.fields,
      ...sparse({ source, deprecated: deprecationCode && deprecated }),
      ...rowOf(found),
      title,
      tags,
      type,
      part_of,
    };
    return { ...shortened(details, DETAIL_TOKENS), ...(known && originOf(knowledge, known)), content: body };
  },
});
