import { InkwellError } from "../../base/errors.ts";
import { sparse } from "../../base/sparse.ts";
import { wholeCharacter } from "../../base/text.ts";
import { isoSecond } from "../../base/time.ts";
import { offsetAfterTokens } from "../../base/tokens.ts";
import { type Entry, namedIfAny } from "../../entry/entry.ts";
import { markPastedData } from "../../entry/pasted-data.ts";
import { findSection, sectionNames, sectionsOf } from "../../entry/sections.ts";
import { breakBefore } from "../../search/passages.ts";
import { splitKey } from "../../store/entry-files.ts";
import type { Caller } from "../caller.ts";
import { deprecationOf, predecessorsOf, successorOf } from "../chains.ts";
import { stalenessOf } from "../code-checks.ts";
import type { Knowledge } from "../knowledge.ts";
import { MARK_ADVICE } from "../pasted-marks.ts";
import { resolveEntry } from "../resolve-entry.ts";
import { unusualShortId } from "../short-ids.ts";
import { originOf } from "./origin.ts";
import { type RelationOptions, relationsOf } from "./relations.ts";
import { withWhatChanged } from "./what-changed.ts";

export const PAGE_TOKENS = 6000;

export interface RecallRequest extends RelationOptions {
  entry_id: string;
  section?: string;
  max_tokens: number;
  offset?: number;
  /** Show a mark in place of pasted data. */
  marksData?: boolean;
}

export async function recall(knowledge: Knowledge, request: RecallRequest, caller: Caller) {
  const { catalog } = knowledge;
  const entry = await freshEntry(knowledge, request.entry_id);
  const marked = request.marksData && entry.searchBody ? markPastedData(entry.body) : undefined;
  const body = marked?.text ?? entry.body;
  const sections = sectionsOf(body);
  const data = marked?.data.get(request.section ?? "");
  const section = request.section && !data ? findSection(sections, request.section) : undefined;
  const text = data ?? (section ? body.slice(section.start, section.end).trimEnd() : body);
  const { content, next_offset } = pageOf(text, request.offset ?? 0, request.max_tokens);
  const staleness = await stalenessOf(knowledge, caller, [entry], { isDetailed: true });
  const { stale, code_changed, not_in_checkout } = staleness.marksOf(entry);
  const { path } = splitKey(entry.key);
  const { problem } = entry;
  return {
    id: entry.id,
    title: entry.title,
    tags: entry.tags,
    type: entry.type,
    content,
    size: Buffer.byteLength(entry.body),
    last_modified: isoSecond(entry.modified),
    ...relationsOf(catalog, entry, request),
    resource: entry.resource ?? "",
    part_of: entry.part_of,
    valid_at: entry.valid_at ?? "",
    supersedes: predecessorsOf(catalog, entry)[0]?.id ?? "",
    superseded_by: successorOf(catalog, entry)?.id ?? "",
    version: entry.version,
    path,
    ...sparse({
      ...originOf(knowledge, entry),
      applies_to: entry.appliesTo,
      sections: sectionNames(sections),
      next_offset,
      pasted_data: marked && !data && MARK_ADVICE,
      stale: stale && {
        ...stale,
        because: stale.because.map((cause) => withWhatChanged(knowledge, entry, cause)),
      },
      newer: namedIfAny((await knowledge.pairs.newerOf([entry])).get(entry)),
      code_changed,
      not_in_checkout,
      code_changes: staleness.codeChangesOf(entry),
      pending_checks: staleness.pendingChecks,
      resource_state: staleness.resourceState(entry),
      created: entry.created,
      updated: entry.updated,
      source: entry.source,
      aliases: entry.aliases,
      cues: entry.cues,
      properties: entry.properties,
      short_id: unusualShortId(catalog, entry),
      deprecated: deprecationOf(catalog, entry),
      warning:
        problem &&
        `Line ${problem.line}: ${problem.message}; the file cannot be changed until that is mended.`,
    }),
  };
}

/** Read from the file itself, so that `version` is exact even before the watcher has noticed an edit. */
async function freshEntry(knowledge: Knowledge, reference: string): Promise<Entry> {
  await knowledge.refresh();
  const known = resolveEntry(knowledge.catalog, reference);
  const entry = knowledge.reread(known);
  if (entry?.id === known.id) return entry;
  await knowledge.rescan();
  return resolveEntry(knowledge.catalog, reference);
}

/** Concatenating the pages gives exactly the text. */
function pageOf(text: string, offset: number, maxTokens: number): { content: string; next_offset?: number } {
  if (offset > text.length) {
    throw new InkwellError(
      "invalid",
      `offset is past the end, which is ${text.length}; pass the last page's next_offset.`,
    );
  }
  const start = wholeCharacter(text, offset);
  const end = breakBefore(text, start, offsetAfterTokens(text, start, maxTokens));
  return { content: text.slice(start, end), next_offset: end < text.length ? end : undefined };
}
