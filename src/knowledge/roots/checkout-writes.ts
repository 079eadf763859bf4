// Reads history for the writes to a checkout's `.inkwell/` that should still be in a file.

import type { EntryData } from "../../entry/entry.ts";
import { textOf } from "../../entry/new-secrets.ts";
import type { ChangeRecord } from "../../store/change-log.ts";

/** A change that no later change started from, so that its loss would lose text. */
export interface Write {
  change: ChangeRecord;
  /** The versions that the file had before, oldest first. */
  earlier: Set<string>;
  /** Set if the file was reverted to this earlier version and then edited, which dropped this change. */
  overtakenFrom?: string;
}

/** After these the file is meant to be gone. */
const ENDINGS = ["deleted", "unshared"];
/** The user was told that this version was lost, and has settled that. */
export const DISCARDED = "discarded";

/** `changes` and the result are newest first. */
export function openWrites(changes: Iterable<ChangeRecord>): Write[] {
  return [...Map.groupBy(changes, ({ key }) => key).values()].flatMap((ofFile) => {
    const oldestFirst = ofFile.toReversed();
    const [seen, open] = [new Set<string>(), new Map<string, Write>()];
    let last: Write | undefined;
    for (const change of oldestFirst) {
      const { action, version, previous } = change;
      open.delete(version);
      if (ENDINGS.includes(action)) open.clear();
      if (action === DISCARDED || ENDINGS.includes(action)) continue;
      if (last && previous && last.earlier.has(previous)) last.overtakenFrom = previous;
      else if (last) open.delete(last.change.version);
      if (previous) seen.add(previous);
      last = { change, earlier: seen.difference(new Set([version])) };
      open.set(version, last);
      seen.add(version);
    }
    return [...open.values()].reverse();
  });
}

/** A test for whether a text has the lines that a write added, and lacks those that it removed. */
export function effectTest(before: EntryData | undefined, after: EntryData): (text: EntryData) => boolean {
  const linesOf = (entry?: EntryData) =>
    new Set(entry ? `${entry.type}\n${textOf({ ...entry, source: "" })}`.split("\n").filter(Boolean) : []);
  const [old, written] = [linesOf(before), linesOf(after)];
  const [added, removed] = [written.difference(old), old.difference(written)];
  return (text) => added.isSubsetOf(linesOf(text)) && removed.isDisjointFrom(linesOf(text));
}
