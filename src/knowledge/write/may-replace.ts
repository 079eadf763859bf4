import { clip } from "../../base/text.ts";
import { type Entry, named, validFrom } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, currentHub, projectScope } from "../projects/index.ts";

const SHOWN_CHARACTERS = 600;

/** Asks the writer about the entries on the same subject, while it still knows whether they hold. */
export async function mayReplace(
  { catalog, pairs }: Knowledge,
  written: Entry,
  { project, isLearning }: Caller,
) {
  const entry = catalog.get(written.id) ?? written;
  // An entry of no project pairs with those of every project, but its writer can speak only for its own.
  const inScope =
    project && entry.part_of.length === 0 ? projectScope(catalog, currentHub(catalog, project)) : () => true;
  const asked = await pairs.partnersOf(entry, inScope);
  if (asked.length === 0) return {};
  // A private entry cannot replace a shared one.
  const sharedAdvice = asked.some(({ key }) => !rootOf(key).isPrivate && rootOf(key) !== rootOf(entry.key))
    ? " If one is shared and no longer holds, correct it instead, with remember, its entry_id and supersede."
    : "";
  // What is learned from the past is often the earlier of the two.
  const isLater = (other: Entry) => (validFrom(other) ?? other.modified) > (validFrom(entry) ?? Infinity);
  const later = isLearning ? asked.filter(isLater).map(({ id }) => id) : [];
  const laterAdvice = later.length
    ? ` But ${later.join(" and ")} is later than this one: if they disagree, forget this one.`
    : "";
  return {
    may_replace: asked.map((other) => ({ ...named(other), content: clip(other.body, SHOWN_CHARACTERS) })),
    advice: `For each in may_replace, call review with its id as entry_id, other_id ${entry.id}, and the verdict replace if it no longer holds or is now redundant, else distinct.${laterAdvice}${sharedAdvice}`,
  };
}
