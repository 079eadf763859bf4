import type { CheckOptions, Checks, Finding, Note } from "../code/checker.ts";
import { LONGEST_TEXT, mayNameCode } from "../code/mentions.ts";
import { dateOf, type Entry } from "../entry/entry.ts";
import { isInRepository, isSource } from "../store/checkout-folder.ts";
import { dismissalOf, readDismissals } from "../store/dismissals.ts";
import { splitKey } from "../store/entry-files.ts";
import { type Caller, checkedProjectOf } from "./caller.ts";
import type { Catalog } from "./catalog.ts";
import { isCurrent } from "./chains.ts";
import type { Knowledge } from "./knowledge.ts";
import { currentHub, hubsOf, projectScope } from "./projects.ts";
import { realOrGiven } from "./repository.ts";
import { isRelativePath } from "./resources.ts";
import { reliedOn, Staleness } from "./staleness.ts";

/** The staleness of `entries` as this caller sees it, with the code in its checkout taken into account. */
export async function stalenessOf(
  knowledge: Knowledge,
  caller: Caller,
  entries: Iterable<Entry>,
  options: CheckOptions = {},
): Promise<Staleness> {
  const { catalog } = knowledge;
  const checker = knowledge.checkouts.checkerFor(caller);
  if (!checker) return new Staleness(catalog, caller.project);
  const inScope = projectScope(catalog, currentHub(catalog, checkedProjectOf(caller)));
  const relevant = new Set([...entries].flatMap((entry) => [entry, ...reliedOn(catalog, entry)]));
  const notes = [...relevant].flatMap((entry) => {
    const note =
      inScope(entry) && isCurrent(catalog, entry) && cachedNoteOf(knowledge, entry, !caller.checker);
    if (!note) return [];
    const isOwn = catalog.isHub(entry) || hubsOf(catalog, entry).length > 0;
    return { ...note, isOwn, version: `${entry.version} ${entry.confirmed} ${note.date} ${isOwn}` };
  });
  const checks = notes.length ? await checker.check(notes, options) : undefined;
  return new Staleness(
    catalog,
    caller.project,
    checks && { ...checks, verdicts: asTheyCount(knowledge, checks.verdicts) },
  );
}

/** An ADR is a record of its time, so what is gone only marks it as changed. Dismissed findings are left out. */
function asTheyCount({ catalog, memory }: Knowledge, verdicts: Checks["verdicts"]): Checks["verdicts"] {
  let dismissed: Set<string> | undefined;
  const counted = Object.entries(verdicts).map(([id, { gone, changed, awaited }]) => {
    const { isAdr, key = "" } = catalog.get(id) ?? {};
    if (memory && isSource(key)) dismissed ??= readDismissals(memory.folder);
    const open = (what: "gone" | "changed", findings: Finding[]) =>
      findings.filter(
        ({ ref }) => !isSource(key) || !dismissed?.has(dismissalOf(splitKey(key).path, what, ref)),
      );
    return [
      id,
      {
        gone: open("gone", isAdr ? [] : gone),
        changed: open("changed", isAdr ? [...gone, ...changed] : changed),
        awaited,
      },
    ];
  });
  return Object.fromEntries(counted);
}

type Text = Pick<Note, "text" | "resource" | "anchors">;
type Draft = Pick<Entry, "title" | "body" | "type" | "resource" | "anchors">;

/** What of an entry is compared with the code. */
export function textToCheck(catalog: Catalog, entry: Draft): Text {
  const text = `${entry.title}\n${entry.body.slice(0, LONGEST_TEXT)}`;
  // A hub's resource is its key.
  const isFile =
    entry.resource &&
    isRelativePath(entry.resource) &&
    !entry.resource.includes(":") &&
    !catalog.isHub(entry as Entry);
  const resource = isFile ? entry.resource : undefined;
  return { text, resource, anchors: entry.anchors };
}

// A changed file gets a new `Entry`, so this can be cached by object.
const withoutCode = new WeakSet<Entry>();

function cachedNoteOf({ catalog, files }: Knowledge, entry: Entry, isLocal: boolean) {
  if (withoutCode.has(entry)) return undefined;
  const text = textToCheck(catalog, entry);
  if (!text.resource && !text.anchors && !mayNameCode(text.text)) return void withoutCode.add(entry);
  const isUndated = !entry.anchors && !entry.updated && !entry.created && !entry.valid_at;
  const isByLine = isSource(entry.key) && !entry.isAdr;
  const gitKnowsMore = isUndated || isSource(entry.key) || (isInRepository(entry.key) && entry.anchors);
  const file = isLocal && gitKnowsMore ? realOrGiven(files.pathOf(entry.key)) : undefined;
  return { id: entry.id, ...text, date: dateOf(entry), file, isByLine };
}
