import { InkwellError } from "../base/errors.ts";
import { sparse } from "../base/sparse.ts";
import { describeFile } from "../entry/entry.ts";
import { parseFile } from "../entry/parse.ts";
import {
  findVersion,
  lastKeyOf,
  resolveEverStored,
  type Version,
  versionsOf,
} from "../knowledge/read/versions.ts";
import { restore } from "../knowledge/write/restore.ts";
import { defineOperation } from "./operation.ts";
import { count, flag, text } from "./parameters.ts";

function rowOf({ id, title, version, date, action, previous, source, reason }: Version) {
  return { id, title, version, date, action, ...sparse({ previous, source, reason }) };
}

export const history = defineOperation({
  name: "history",
  summary: "List, read and undo changes",
  description: () =>
    "List an entry's versions or, without entry_id, recent changes and deletions. version reads one. restore writes it back; without version it undoes the entry's last change.",
  parameters: () => ({
    entry_id: text("A forgotten entry too"),
    version: text(),
    restore: flag(),
    limit: count({ default: 50, min: 1, max: 5000 }),
  }),
  positional: ["entry_id", "version"],
  examples: ["history", "history 3f6c1a52 9b1e07c4d2aa", "history 3f6c1a52 --restore"],
  effect: "writes",
  writesWith: (args) => Boolean(args.restore),
  async run({ entry_id, version, limit, ...args }, { knowledge, caller }) {
    await knowledge.refresh();
    if (!entry_id && (version || args.restore)) {
      throw new InkwellError(
        "invalid",
        "version and restore need entry_id; pass the id from the list of changes.",
      );
    }
    if (!entry_id) return { versions: [...knowledge.history.changes().take(limit)].map(rowOf) };

    const id = resolveEverStored(knowledge, entry_id);
    if (args.restore) return restore(knowledge, id, version || undefined, caller);
    const known = knowledge.catalog.get(id);
    if (known) knowledge.reread(known);
    const versions = versionsOf(knowledge, id);
    if (!version)
      return {
        versions: versions.slice(0, limit).map(rowOf),
        ...sparse({ total: versions.length > limit && versions.length }),
      };

    const found = await findVersion(versions, version);
    const file = parseFile(found.bytes);
    const { title, tags, type, part_of, body } = describeFile(
      file,
      known?.key ?? lastKeyOf(knowledge, id) ?? id,
    );
    return { ...file.fields, ...rowOf(found), title, tags, type, part_of, content: body };
  },
});
