import { sep } from "node:path";
import type { CheckOptions, Checks, Note, Verdict } from "../../code/checker.ts";
import { LONGEST_TEXT, mayNameCode } from "../../code/mentions/index.ts";
import { hasAnchors } from "../../entry/anchors.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { realOrGiven } from "../../git/repository.ts";
import { dismissalOf, readDismissals } from "../../store/dismissals.ts";
import type { EntryFiles } from "../../store/entry-files.ts";
import type { Layout } from "../../store/layout.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import {
  type Caller,
  checkedProjectOf,
  currentHub,
  hubsOf,
  isRelativePath,
  projectScope,
} from "../projects/index.ts";
import type { CheckoutMemory } from "../roots/index.ts";
import type { Checkouts } from "./checkouts.ts";
import { reliedOn, Staleness } from "./staleness.ts";

interface Knowledge {
  catalog: Catalog;
  checkouts: Checkouts;
  files: EntryFiles;
  memory: CheckoutMemory | undefined;
  options: { layout: Layout };
}

/** The staleness of `entries` as this caller sees it, with the code in its checkout taken into account. */
export async function stalenessOf(
  knowledge: Knowledge,
  caller: Caller,
  entries: Iterable<Entry>,
  options: CheckOptions = {},
): Promise<Staleness> {
  const { catalog } = knowledge;
  const checker = knowledge.checkouts.checkerFor(caller);
  const project = checkedProjectOf(caller);
  const inScope = checker ? projectScope(catalog, currentHub(catalog, project)) : () => false;
  const relevant = new Set(checker && [...entries].flatMap((entry) => [entry, ...reliedOn(catalog, entry)]));
  // A client's checkout has none of the server's files.
  const checkout = caller.checker ? undefined : project?.checkout;
  const isVaultInside =
    checkout && `${realOrGiven(knowledge.options.layout.entries)}${sep}`.startsWith(checkout + sep);
  const notes = [...relevant].flatMap((entry) => {
    const note = inScope(entry) && isCurrent(catalog, entry) && cachedNoteOf(catalog, entry);
    if (!note) return [];
    const isOwn = catalog.isHub(entry) || hubsOf(catalog, entry).length > 0;
    const isUndated = !entry.anchors && !entry.updated && !entry.created && !entry.valid_at;
    const gitKnowsMore =
      isUndated ||
      rootOf(entry.key).isReadOnly ||
      (entry.anchors && (rootOf(entry.key).isRepository || isVaultInside));
    const file = checkout && gitKnowsMore ? realOrGiven(knowledge.files.pathOf(entry.key)) : undefined;
    return { ...note, file, isOwn, version: `${entry.version} ${entry.confirmed} ${note.date} ${isOwn}` };
  });
  const checks = notes.length ? await checker?.check(notes, options) : undefined;
  return new Staleness(catalog, caller.project, {
    verdicts: asTheyCount(knowledge, checks?.verdicts ?? {}),
    pending: checks?.pending ?? 0,
    inScope,
  });
}

/** An ADR is a record of its time, so what is gone only marks it as changed. Dismissed findings are left out. */
function asTheyCount({ catalog, memory }: Knowledge, verdicts: Checks["verdicts"]): Checks["verdicts"] {
  let dismissed: Set<string> | undefined;
  const counted = Object.entries(verdicts).map(([id, { gone, changed, awaited, unchecked }]) => {
    const { isAdr, key = "" } = catalog.get(id) ?? {};
    if (memory && rootOf(key).isReadOnly) dismissed ??= readDismissals(memory.folder);
    const isOpen = (what: "gone" | "changed", ref: string) =>
      !rootOf(key).isReadOnly || !dismissed?.has(dismissalOf(pathInRoot(key), what, ref));
    // Words that may be gone count only where they would make the entry stale.
    const refs = unchecked?.refs?.filter((ref) => !isAdr && isOpen("gone", ref));
    const verdict: Verdict = {
      gone: (isAdr ? [] : gone).filter(({ ref }) => isOpen("gone", ref)),
      changed: (isAdr ? [...gone, ...changed] : changed).filter(({ ref }) => isOpen("changed", ref)),
      awaited,
      unchecked: unchecked && refs?.length !== 0 ? { ...unchecked, refs } : undefined,
    };
    return [id, verdict];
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

function cachedNoteOf(catalog: Catalog, entry: Entry) {
  if (withoutCode.has(entry)) return undefined;
  const text = textToCheck(catalog, entry);
  const isByLine = rootOf(entry.key).isReadOnly && !entry.isAdr;
  const namesCode =
    text.anchors && !isByLine ? hasAnchors(text.anchors) : text.resource || mayNameCode(text.text);
  if (!namesCode) return void withoutCode.add(entry);
  return { id: entry.id, ...text, date: dateOf(entry), isByLine, isByInkwell: entry.declaresId };
}
