// What the code checks are given of each entry.
import { sep } from "node:path";
import type { Note } from "../../code/checker.ts";
import { LONGEST_TEXT, mayNameCode } from "../../code/mentions/index.ts";
import { hasAnchors } from "../../entry/anchors.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { realOrGiven } from "../../git/repository.ts";
import type { EntryFiles } from "../../store/entry-files.ts";
import { Root, rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import { hubsOf, isRelativePath } from "../projects/index.ts";

/** The notes of those entries that are current and name code. `checkout` is given if it is on this machine. */
export function notesOf(entries: Entry[], catalog: Catalog, files: EntryFiles, checkout?: string): Note[] {
  const isVaultInside =
    checkout && `${realOrGiven(files.pathOf(Root.OWN.keyOf("")))}${sep}`.startsWith(checkout + sep);
  return entries.flatMap((entry) => {
    const root = rootOf(entry.key);
    const isByLine = root.isReadOnly && !entry.evidence;
    const text = textToCheck(catalog, entry);
    if (isByLine && checkout) text.text = `${entry.title}\n\n${entry.body}`;
    const namesCode =
      text.anchors && !isByLine ? hasAnchors(text.anchors) : text.resource || mayNameCode(text.text);
    if (!(namesCode || entry.evidence) || !isCurrent(catalog, entry)) return [];
    const isOwn = catalog.isHub(entry) || hubsOf(catalog, entry).length > 0;
    const isUndated = !entry.anchors && !entry.updated && !entry.created && !entry.valid_at;
    const gitKnowsMore =
      isUndated || root.isReadOnly || (entry.anchors && (root.isRepository || isVaultInside));
    const file = checkout && gitKnowsMore ? realOrGiven(files.pathOf(entry.key)) : undefined;
    const date = dateOf(entry);
    const version = `${entry.version} ${entry.confirmed} ${date} ${isOwn}`;
    return {
      id: entry.id,
      version,
      ...text,
      date,
      file,
      isByLine,
      isAdr: entry.isAdr,
      isByInkwell: entry.declaresId,
      isOwn,
    };
  });
}

type Text = Pick<Note, "text" | "resource" | "evidence" | "anchors">;
type Draft = Pick<Entry, "title" | "body" | "type" | "resource" | "evidence" | "anchors">;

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
  return { text, resource, evidence: entry.evidence, anchors: entry.anchors };
}
