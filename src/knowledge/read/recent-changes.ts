import { describeFile, type Entry, named } from "../../entry/entry.ts";
import { LEARNED_TAG } from "../../entry/fields.ts";
import { parseFile } from "../../entry/parse.ts";
import { rulesOf } from "../../entry/schema.ts";
import type { ChangeRecord } from "../../store/change-log.ts";
import { rootOf } from "../../store/root.ts";
import { isCurrent, predecessorsOf, successorOf } from "../catalog/index.ts";
import { CONFLICT_LINK } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { comparison } from "./comparison.ts";
import { isPrivateDraft } from "./versions.ts";

const LISTED = 50;

/** Side effects of another change, which is the one to review. */
const BOOKKEEPING = ["superseded", "relinked", "identified"];

/** The reviewer's own actions that settle an entry's text. Confirming it does not show what it has lost. */
const SETTLING = ["created", "updated", "restored", "deleted", "deprecated", "replaced"];

/** They name no earlier version, though there was one. */
const REMOVING = ["deleted", "shared", "unshared"];

/** The source of the changes that a person makes, which need no review. */
const REVIEWER = "dashboard";

/** One entry's changes since it was last reviewed, newest first. */
interface Run {
  changes: [ChangeRecord, ...ChangeRecord[]];
  reviewed?: ChangeRecord;
}

const markOf = ({ version, date }: ChangeRecord) => `${version} ${date}`;

/** Each entry that others changed since it was last reviewed, with all of those changes as one diff. */
export function recentChanges(knowledge: Knowledge) {
  const { log, written, changed } = unreviewed(knowledge);
  return {
    total: changed.length,
    latest: log[0] && markOf(log[0]),
    changes: changed.slice(0, LISTED).map((run) => describe(knowledge, run, written)),
  };
}

/** What waits for a person. An entry that was learned from the past, and never reviewed, is apart from the changes. */
export function unreviewed(knowledge: Knowledge) {
  const { catalog, history } = knowledge;
  const whole = [...history.changes()];
  const log = whole.filter(({ action, source }) =>
    source === REVIEWER ? SETTLING.includes(action) : !BOOKKEEPING.includes(action),
  );
  const kept = history.kept.marks();
  const runs = [...Map.groupBy(log, ({ id }) => id).values()]
    .flatMap((changes) => unreviewedOf(changes, REVIEWER, (change) => kept.has(markOf(change))) ?? [])
    .filter((run) => needsReview(knowledge, run));
  const [changed, learned]: [Run[], { entry: Entry; mark: string }[]] = [[], []];
  for (const run of runs) {
    const entry = catalog.get(run.changes[0].id);
    if (entry && !run.reviewed && startOf(run).isNew && isLearned(knowledge, entry))
      learned.push({ entry, mark: markOf(run.changes[0]) });
    else changed.push(run);
  }
  return { log, written: new Set(whole.map(({ version }) => version)), changed, learned };
}

/** A successor is reviewed as a change, beside the text that it retired. */
function isLearned({ catalog }: Knowledge, entry: Entry): boolean {
  const isPrivate = rootOf(entry.key).isPrivate;
  return isPrivate && entry.tags.includes(LEARNED_TAG) && isCurrent(catalog, entry) && !entry.supersedes;
}

/** Those of the marks that name a change, and with `until` the marks that keep all the changes up to that one. */
export function marksOfChanges(knowledge: Knowledge, marks: string[], until?: string): string[] {
  const { log, changed } = unreviewed(knowledge);
  const all = log.map(markOf);
  const seen = new Set(until && all.includes(until) ? log.slice(all.indexOf(until)) : []);
  const covering = changed.flatMap(({ changes }) => changes.find((change) => seen.has(change)) ?? []);
  return [...new Set(marks).intersection(new Set(all)), ...covering.map(markOf)];
}

function unreviewedOf(
  all: ChangeRecord[],
  reviewer: string,
  isKept: (change: ChangeRecord) => boolean,
): Run | undefined {
  const changes: ChangeRecord[] = [];
  let at = 0;
  for (let change = all[at]; change && !isKept(change); change = all[at]) {
    if (change.source !== reviewer) {
      changes.push(change);
      at++;
      continue;
    }
    if (change.action !== "restored" || changes.length > 0) break;
    // The reviewer's undo goes back to a version that may itself be waiting for review.
    const { version } = change;
    const made = all.findIndex(
      (other, i) => i > at && other.version === version && other.action !== "deleted",
    );
    if (made < 0) break;
    at = made;
  }
  const [newest, ...earlier] = changes;
  return newest && { changes: [newest, ...earlier], reviewed: all[at] };
}

/** Where a revert goes: the version last reviewed, else the oldest that the changes made or replaced. */
function startOf({ changes, reviewed }: Run): { version: string; isNew: boolean } {
  if (reviewed && reviewed.action !== "deleted") return { version: reviewed.version, isNew: false };
  const { version, previous, action } = changes.at(-1) ?? changes[0];
  return { version: previous ?? version, isNew: !previous && !REMOVING.includes(action) };
}

function savedVersion({ history }: Knowledge, { id, key }: ChangeRecord, version: string) {
  const copy = history.copyOf(id, version);
  return copy && describeFile(parseFile(copy.read()), key);
}

/** The successor that replaced the entry without having been written to supersede it. */
function replacementOf({ catalog }: Knowledge, entry: Entry | undefined): Entry | undefined {
  const successor = entry && successorOf(catalog, entry);
  return successor?.supersedes === entry?.id ? undefined : successor;
}

/** A supersede is reviewed once, with the successor. The old entry is listed only for changes of its own. */
function needsReview(knowledge: Knowledge, run: Run): boolean {
  const { catalog } = knowledge;
  const [last] = run.changes;
  const entry = catalog.get(last.id);
  // Conflict copies have a list of their own.
  const { links = [] } = entry ?? savedVersion(knowledge, last, last.version) ?? {};
  if (links.some(({ type }) => type === CONFLICT_LINK)) return false;
  if (!entry) return last.action === "deleted";
  if (!successorOf(catalog, entry)) return run.changes.some(({ action }) => action !== "replaced");
  if (replacementOf(knowledge, entry)) return true;
  const start = startOf(run);
  const { before, after } = comparison(catalog, savedVersion(knowledge, last, start.version), entry);
  return before !== after || (start.isNew && entry.supersedes !== undefined);
}

/** `written` are the versions that Inkwell made. */
function describe(knowledge: Knowledge, run: Run, written: Set<string>) {
  const { catalog } = knowledge;
  const [last] = run.changes;
  const entry = catalog.get(last.id);
  const start = startOf(run);
  const first = savedVersion(knowledge, last, start.version);
  const predecessors = start.isNew && entry?.supersedes ? predecessorsOf(catalog, entry) : [];
  const predecessor = predecessors[0] && {
    ...predecessors[0],
    body: predecessors.map(({ body }) => body).join("\n\n"),
  };
  const replacement = replacementOf(knowledge, entry);
  // A new entry that has changed since is compared with its first text, so that no loss can hide in it.
  const sinceStart = comparison(catalog, first, entry);
  const isAsAdded = entry?.version === start.version || (first && sinceStart.before === sinceStart.after);
  const isAdded = entry && start.isNew && (predecessor || isAsAdded);
  const wasHub = first && rulesOf(catalog.schema, first.type).membership_target;
  const endsProject = Boolean(entry && catalog.isHub(entry) && (isAdded || !wasHub));
  const members = endsProject ? catalog.find("partOf", last.id).length : 0;
  const revertsBy = (): "forget" | "unlink" | "restore" | undefined => {
    if (entry && successorOf(catalog, entry)) return replacement && "unlink";
    if (members) return undefined;
    if (isAdded) return "forget";
    return first && !isPrivateDraft(knowledge, last.id, start.version) ? "restore" : undefined;
  };
  return {
    id: last.id,
    title: (entry ?? last).title,
    type: entry?.type,
    /** None once it is deleted. */
    version: entry?.version,
    mark: markOf(last),
    steps: run.changes.map(({ action, source, reason, date }) => ({ action, source, reason, date })),
    is_new: start.isNew,
    has_outside_edit: [entry?.version, ...run.changes.map(({ previous }) => previous)].some(
      (version) => version && version !== start.version && !written.has(version),
    ),
    supersedes: predecessors.map(named),
    replaced_by: replacement && named(replacement),
    revert: revertsBy(),
    /** After a revert there would be no such project. */
    ends_project: endsProject && !predecessor,
    /** The entries that a revert would leave without their project. */
    members,
    start_version: start.version,
    start_mark: start.isNew ? markOf(run.changes.at(-1) ?? last) : undefined,
    ...(isAdded ? comparison(catalog, predecessor, entry) : sinceStart),
  };
}
