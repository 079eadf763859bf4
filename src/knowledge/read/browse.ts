import { sparse } from "../../base/sparse.ts";
import { fold } from "../../base/text.ts";
import { isoSecond } from "../../base/time.ts";
import { dateOf, type Entry, named } from "../../entry/entry.ts";
import { refOf } from "../../entry/evidence.ts";
import { DEFAULT_EDGE, DEFAULT_LINK_TYPE } from "../../entry/links.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent, latestOf, lineageOf, matchEntries, successorOf } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { backLinks, linksOut, type Relation } from "../link-graph.ts";
import { type Caller, hubsOf, membersOf } from "../projects/index.ts";
import { recall } from "./recall.ts";

// Reads for the dashboard. They are not recorded as usage, which tracks only what agents needed.

const LISTED_LINKS = 200;
const COMPLETIONS = 12;

export function cardOf(catalog: Catalog, entry: Entry) {
  const retired = successorOf(catalog, entry) ? "superseded" : entry.deprecated && "deprecated";
  return { ...named(entry), type: entry.type, date: isoSecond(dateOf(entry)), ...sparse({ retired }) };
}

/** An entry with its links, chain and usage; null if there is none, as after an agent deletes it. */
export async function inspect(knowledge: Knowledge, entry_id: string, caller: Caller) {
  const { catalog, usage } = knowledge;
  if (matchEntries(catalog, entry_id).length === 0) return null;
  const request = { entry_id, relations_limit: 0, hops: 1, max_tokens: 2 ** 31, digest: false };
  const { relations: _, ...recalled } = await recall(knowledge, request, caller);
  const entry = catalog.get(recalled.id) as Entry;
  const doubts = await knowledge.doubts.about([entry], caller);
  const verdicts = doubts.verdictsOnEvidence(entry);
  return {
    ...recalled,
    evidence: recalled.evidence?.map((item, i) => {
      const { path = item.file, line, now, isFileGone } = verdicts[i] ?? {};
      return { ...item, ref: refOf({ quote: "", ...item }, i), present: { path, line, now, isFileGone } };
    }),
    /** Unlike `pinned`, also in a clone that is not trusted. */
    has_pin: Boolean(entry.inkwell_pinned),
    can_share: canShare(knowledge, entry),
    date: isoSecond(dateOf(entry)),
    needs_reason: doubts.needsReason(entry),
    projects: hubsOf(catalog, entry).map(named),
    members: catalog.isHub(entry) ? membersOf(catalog, entry).length : undefined,
    links_out: byEntry(catalog, linksOut(catalog, entry)),
    links_in: byEntry(catalog, backLinks(catalog, entry)),
    chain: lineageOf(catalog, latestOf(catalog, entry)).map((link) => cardOf(catalog, link)),
    recalls: (await usage.recallCounts([entry.id])).get(entry.id)?.count ?? 0,
  };
}

/** Whether it is in the user's own store, and there is a repository to move it to. */
export function canShare({ catalog, memory, options }: Knowledge, entry: Entry): boolean {
  const hasPlace = Boolean(memory?.isWritable || options.shared?.folders.size);
  return hasPlace && rootOf(entry.key).isPrivate && !catalog.isHub(entry) && isCurrent(catalog, entry);
}

/** Each entry at the other end once, with the types and edges of its links where those are not the default. */
function byEntry(catalog: Catalog, relations: Relation[]) {
  const groups = [...Map.groupBy(relations, ({ entry }) => entry)];
  const entries = groups.slice(0, LISTED_LINKS).map(([entry, links]) => {
    const names = new Set(links.flatMap(({ link }) => [link.type, link.edge]));
    return {
      ...cardOf(catalog, entry),
      links: [...names.difference(new Set([DEFAULT_LINK_TYPE, DEFAULT_EDGE]))],
    };
  });
  return { total: groups.length, entries };
}

/** Current entries whose title holds every typed word; the text itself comes first, then those that start with it. */
export function completeTitle(catalog: Catalog, typed: string) {
  const text = fold(typed);
  const parts = text.split(" ");
  const found = catalog.all().filter((entry) => {
    const title = fold(entry.title);
    return parts.every((part) => title.includes(part)) && isCurrent(catalog, entry);
  });
  const fitOf = (title: string) => Number(title.startsWith(text)) + Number(title === text);
  return [...found.map((entry) => ({ entry, fit: fitOf(fold(entry.title)) }))]
    .sort((a, b) => b.fit - a.fit || b.entry.modified - a.entry.modified)
    .slice(0, COMPLETIONS)
    .map(({ entry }) => ({
      ...cardOf(catalog, entry),
      project: hubsOf(catalog, entry)[0]?.title,
      has_namesake: catalog.find("title", fold(entry.title)).filter((e) => isCurrent(catalog, e)).length > 1,
    }));
}
