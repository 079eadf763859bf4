import { basename } from "node:path";
import type { Entry } from "../../entry/entry.ts";
import { RELEVANCE } from "../../search/relevance.ts";
import type { Caller } from "../projects/index.ts";
import type { Choice, Choosing } from "./choice.ts";
import { mayBeAbout } from "./file-index.ts";
import { filterFor } from "./filters.ts";
import { passageWith } from "./notes.ts";
import { newestFirst } from "./relations.ts";

const MOST_CHOSEN = 3;
/** Added to an entry's relevance to the task. One that only names something in the file gets none. */
const BONUS = { namesThoseLines: RELEVANCE.close, isRuleForFile: RELEVANCE.close, isAboutFile: 0.3 };

/** The entries about a file. `names` are those in the lines that the agent works on. */
export function chooseForFile(
  { resource, names = [], only_named }: { resource: string; names?: string[]; only_named?: boolean },
  { knowledge: { catalog }, accepts, isNew, task, onlyClose }: Choosing,
  { project }: Caller,
): Choice {
  const isAbout = filterFor(catalog, { resource }, project);
  const about = newestFirst([...mayBeAbout(catalog, resource, project)].filter(accepts).filter(isAbout));
  const holdersOf = (name: string) => about.filter((entry) => isNamedIn(entry, name));
  const named = new Map<Entry, number>();
  // A name that many of the file's entries have tells little.
  for (const holders of names.map(holdersOf))
    for (const entry of holders) named.set(entry, (named.get(entry) ?? 0) + 1 / holders.length);

  const scoreOf = (entry: Entry) =>
    (task.get(entry.id) ?? 0) +
    (named.has(entry) ? BONUS.namesThoseLines + (named.get(entry) as number) : 0) +
    (entry.appliesTo ? BONUS.isRuleForFile : entry.resource ? BONUS.isAboutFile : 0);
  const isCrowded = only_named && about.length > MOST_CHOSEN;
  const least = onlyClose ? RELEVANCE.close : isCrowded ? RELEVANCE.worthShowing : -Infinity;
  const entries = about
    .filter(isNew)
    .map((entry) => ({ entry, score: scoreOf(entry) }))
    .filter(({ score }) => score >= least)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_CHOSEN)
    .map(({ entry }) => entry);
  return { entries, ranking: passageWith([basename(resource), ...names]) };
}

/** An ordinary word, such as `commit`, counts only where the entry is known to mean code by it. */
function isNamedIn({ title, body, anchors = {} }: Entry, name: string): boolean {
  return (
    Object.hasOwn(anchors, name) || (/\p{Ll}\p{Lu}|[_.]/u.test(name) && `${title} ${body}`.includes(name))
  );
}
