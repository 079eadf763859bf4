import { InkwellError } from "../../base/errors.ts";
import { isUsableGlob } from "../../base/globs.ts";
import { LIMITS } from "../../base/limits.ts";
import { shortened } from "../../base/shorten.ts";
import { sparse } from "../../base/sparse.ts";
import { clip, wholeCharacter } from "../../base/text.ts";
import { isoSecond } from "../../base/time.ts";
import { offsetAfterTokens } from "../../base/tokens.ts";
import { shownItems } from "../../entry/bounds.ts";
import type { Entry } from "../../entry/entry.ts";
import { sameValue } from "../../entry/fields.ts";
import { withoutInlineTags } from "../../entry/inline-tags.ts";
import { markPastedData } from "../../entry/pasted-data.ts";
import { findSection, sectionNames, sectionsOf } from "../../entry/sections.ts";
import { breakBefore } from "../../search/passages.ts";
import { pathInRoot } from "../../store/root.ts";
import {
  deprecationOf,
  MARK_ADVICE,
  predecessorsOf,
  resolveEntry,
  successorOf,
  unusualShortId,
} from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";
import { damageTo } from "./damage.ts";
import { originOf, sourceOf } from "./origin.ts";
import { type RelationOptions, relationsOf } from "./relations.ts";
import { withWhatChanged } from "./what-changed.ts";

export const PAGE_TOKENS = 6000;
/** For all that is said of an entry beside its text and its links. */
export const DETAIL_TOKENS = 2000;
const LISTED_CAUSES = 50;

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
  const doubts = await knowledge.doubts.about([entry], caller, { isDetailed: true });
  const { stale, ...marks } = (await doubts.marksOf([entry])).get(entry) ?? {};
  const { pending_checks } = doubts.counts;
  // A hook has no time for them.
  const commits =
    pending_checks || caller.staysInProject
      ? new Map()
      : await knowledge.doubts.commitsSince([entry], caller);
  const path = pathInRoot(entry.key);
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
        because: stale.because
          .slice(0, LISTED_CAUSES)
          .map((cause) => withWhatChanged(knowledge, entry, cause)),
      },
      ...marks,
      code_changes: doubts.of(entry, "changed").map(({ finding }) => finding),
      evidence: doubts.evidenceOf(entry),
      commits_since: commits?.get(entry.id) as string[] | undefined,
      pending_checks: commits ? pending_checks : 1,
      resource_state: doubts.resourceStateOf(entry),
      created: entry.created,
      updated: entry.updated,
      source: sourceOf(knowledge, entry),
      aliases: entry.aliases,
      cues: entry.cues,
      commands: entry.commands,
      properties: entry.properties,
      short_id: unusualShortId(catalog, entry),
      deprecated: deprecationOf(catalog, entry),
      warning: warningOn(entry),
    }),
  };
}

function warningOn(entry: Entry): string {
  const { unreadLinks, appliesTo } = entry;
  const slow = appliesTo?.find((glob) => !isUsableGlob(glob));
  const warnings = [
    damageTo(entry),
    unreadLinks &&
      `Only its first ${LIMITS.checkoutLinks} links are followed, and not ${unreadLinks} more; split the file.`,
    slow &&
      `The glob ${JSON.stringify(clip(slow, 80))} is too complex, and matches nothing; write it with fewer braces and wildcards, and no @(…) groups.`,
  ];
  return warnings.filter(Boolean).join(" ");
}

/** The same for an agent, which pays for each token: with marks for pasted data, and overlong fields cut. */
export async function recallShortened(knowledge: Knowledge, request: RecallRequest, caller: Caller) {
  const whole = await recall(knowledge, { ...request, marksData: true }, caller);
  const { title, tags, cues, content, relations, stale, code_changes, evidence, ...details } = whole;
  // A writer may send these back, so they are cut only in the ways that a write can undo.
  const { inlineTags = [] } = knowledge.catalog.get(whole.id) ?? {};
  const lists = {
    tags: [withoutInlineTags({ inlineTags }, tags), inlineTags].flatMap(shownItems).sort(),
    ...(cues && { cues: shownItems(cues) }),
  };
  const isCut = !sameValue(lists.tags, tags) || !sameValue(lists.cues, cues);
  return {
    ...whole,
    ...lists,
    ...shortened(details, DETAIL_TOKENS),
    ...shortened(sparse({ stale, code_changes, evidence }), PAGE_TOKENS / 2),
    ...sparse({ truncated: isCut }),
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
