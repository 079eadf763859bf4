import type { Entry } from "../../entry/entry.ts";
import { bodyOf } from "../../search/document.ts";
import { subjectsOf } from "../../search/query/subjects.ts";
import { RELEVANCE } from "../../search/relevance.ts";
import { backLinks, linksOut } from "../link-graph.ts";
import { areDistinct } from "../similar/index.ts";
import type { Choice, Choosing } from "./choice.ts";
import type { Task } from "./task.ts";

const MOST_CHOSEN = 3;
const MOST_WITH_PARTS = 5;
/** Beside a close match, an entry needs this share of that one's relevance. */
const OF_BEST = 0.55;
const TASK_ENTRIES = 12;
/** A shorter prompt with no close match belongs to the task under way. Entries that were nearer to that than `usual` gain, and others lose. */
const FOLLOW_UP = { words: 8, usual: 0.3, share: 0.5, unknown: 0.1 };
/** An entry is part of a decision if its relevance to that and to the prompt, with these bonuses, adds up to `least`. */
const PART = { least: 1.15, linked: 0.45, sameOccasion: 0.3, characters: 600 };

export async function chooseForPrompt(prompt: string, choosing: Choosing): Promise<Choice> {
  const { knowledge, accepts, isNew, task, onlyClose } = choosing;
  const { catalog } = knowledge;
  const ranking = await knowledge.search.rate(subjectsOf(prompt), catalog.keyTest(accepts));
  const own: Task = new Map(ranking.hits.map(({ key, score }) => [catalog.byKey.get(key)?.id ?? "", score]));
  const isFollowUp =
    task.size > 0 && !hasMoreWords(prompt, FOLLOW_UP.words) && Math.max(...own.values()) < RELEVANCE.close;
  const relevance = isFollowUp ? withinTask(own, task) : own;

  const ranked = [...relevance]
    .flatMap(([id, score]) => [catalog.get(id) ?? []].flat().map((entry) => ({ entry, score })))
    // What the task has brought already must not crowd out what the follow-up adds.
    .filter(({ entry }) => accepts(entry) && (!isFollowUp || isNew(entry)))
    .sort((a, b) => b.score - a.score);
  const best = ranked[0]?.score ?? 0;
  const least = Math.max(RELEVANCE[onlyClose ? "close" : "worthShowing"], OF_BEST * Math.min(1, best));
  const leading = ranked.filter(({ score }) => score >= least).slice(0, MOST_CHOSEN);
  const [lead] = leading;
  const parts =
    lead && lead.score >= RELEVANCE.close && isNew(lead.entry)
      ? await partsOf(lead.entry, own, choosing)
      : [];
  const entries = [...new Set([lead?.entry ?? [], parts, leading.map(({ entry }) => entry)].flat())].slice(
    0,
    MOST_WITH_PARTS,
  );
  // What was passed over for this prompt must not come with a mere "yes".
  const capped = (entry: Entry, score: number) =>
    entries.includes(entry) ? score : Math.min(score, RELEVANCE.worthShowing - 0.01);
  return {
    entries: entries.filter(isNew),
    ranking,
    task: !isFollowUp
      ? new Map(ranked.slice(0, TASK_ENTRIES).map(({ entry, score }) => [entry.id, capped(entry, score)]))
      : undefined,
    isCovered: isFollowUp || best >= RELEVANCE.close,
  };
}

/** An entry of the task itself stays relevant, so that it comes again after compaction. */
function withinTask(own: Task, task: Task): Task {
  const ids = new Set([...own.keys(), ...task.keys()]);
  return new Map(
    ids.values().map((id) => {
      const before = task.get(id) ?? FOLLOW_UP.unknown;
      return [id, Math.max(before, (own.get(id) ?? 0) + FOLLOW_UP.share * (before - FOLLOW_UP.usual))];
    }),
  );
}

/** The reason and the exceptions of a decision are often entries of their own. */
async function partsOf(lead: Entry, toPrompt: Task, { knowledge, accepts }: Choosing): Promise<Entry[]> {
  const { catalog } = knowledge;
  const isOther = (entry: Entry) => entry !== lead && accepts(entry);
  const subject = `${lead.title}\n${bodyOf(lead)}`.slice(0, PART.characters).toWellFormed();
  const { hits } = await knowledge.search.rate([subject], catalog.keyTest(isOther));
  const linked = new Set([...linksOut(catalog, lead), ...backLinks(catalog, lead)].map(({ entry }) => entry));
  const refs = new Set(lead.source?.match(/\b(?:conversation|commit):\w+/g));
  return hits
    .flatMap(({ key, score: toLead }) => {
      const entry = catalog.byKey.get(key);
      if (!entry) return [];
      // Entries that a writer stores in one go are marked as distinct.
      const isOfOneOccasion =
        refs.values().some((ref) => entry.source?.includes(ref)) || areDistinct(catalog, lead, entry);
      const bonus = (linked.has(entry) ? PART.linked : 0) + (isOfOneOccasion ? PART.sameOccasion : 0);
      return { entry, score: toLead + (toPrompt.get(entry.id) ?? 0) + bonus };
    })
    .filter(({ score }) => score >= PART.least)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}

/** Also in scripts that have no spaces. */
function hasMoreWords(text: string, count: number): boolean {
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text.slice(0, 500));
  return [...segments].filter(({ isWordLike }) => isWordLike).length > count;
}
