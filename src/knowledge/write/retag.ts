import type { Progress } from "../../base/async.ts";
import { InkwellError, invalid, messageOf } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import { normaliseTags } from "../../entry/fields.ts";
import { inlineTagsOf, withoutInlineTags } from "../../entry/inline-tags.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";
import { guardSecrets, noteOf } from "./amend.ts";

/** Renames a tag everywhere; an empty `to` removes it. Each entry is its own write, so it can be run again. */
export async function retag(
  knowledge: Knowledge,
  request: { from: string; to: string },
  caller: Caller,
  progress?: Progress,
) {
  const [from] = normaliseTags([request.from]);
  const [to = ""] = normaliseTags([request.to]);
  if (!from) throw invalid("from is empty; name the tag to rename.");
  await knowledge.refresh();
  const { catalog } = knowledge;
  const keys =
    from === to ? [] : [...catalog.all().filter(({ tags }) => tags.includes(from))].map(({ key }) => key);
  const skipped: string[] = [];
  const warnings: string[] = [];
  let changed = 0;
  for (const [done, key] of keys.entries()) {
    await knowledge.write(async (transaction) => {
      const entry = catalog.byKey.get(key);
      if (!entry?.tags.includes(from)) return;
      const writing = { knowledge, transaction, caller, reason: `Retagged ${from} as ${to || "nothing"}` };
      guardSecrets(writing, { body: request.to });
      if (inlineTagsOf(entry.body).includes(from))
        skipped.push(`${key} has #${from} in its text; change that with edit.`);
      if (entry.inlineTags?.includes(from)) return;
      const tags = withoutInlineTags(
        entry,
        normaliseTags(entry.tags.map((tag) => (tag === from ? to : tag))),
      );
      try {
        await transaction.change(entry, { fields: { tags } }, noteOf(writing, "updated"));
        warnings.push(...transaction.warnings);
        changed++;
      } catch (error) {
        if (!(error instanceof InkwellError) || error.code === "version_conflict") throw error;
        skipped.push(messageOf(error));
      }
    });
    progress?.("Retagging", done + 1, keys.length);
  }
  return { from, to, changed, ...sparse({ skipped, warning: warnings.join(" ") }) };
}
