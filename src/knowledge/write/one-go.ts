// Entries that one writer stores in one go are parts of a matter, and seldom correct each other.

import { ignoring } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { type Entry, validFrom } from "../../entry/entry.ts";
import type { Fields } from "../../entry/fields.ts";
import type { Probe } from "../../search/engine.ts";
import { isIndexFailure } from "../../search/failures.ts";
import { type Root, rootOf } from "../../store/root.ts";
import { isCurrent } from "../catalog/index.ts";
import { pairFingerprint, partsBeside, type Text } from "../similar/index.ts";
import type { WriteContext } from "./context.ts";

/** A writer has only its last few entries in mind. */
const MOST_EARLIER = 4;
/** After a longer pause, it may have learned better. */
const LONGEST_PAUSE_MS = 2 * 60_000;
/** What is learned from the past is stored together, but was said at different times. */
const MOST_DATED_APART_MS = 3 * 3_600_000;
const MOST_CHANGES_READ = 50;

/** Tells conversations apart. Without a hook's word, a server stands for one, and so do all single commands. */
export function sessionOf({ knowledge, caller, source }: WriteContext): string {
  const conversation = caller.conversation ?? (knowledge.options.longLived ? process.pid : "");
  // The source of a learned entry is where it was said, not who writes it.
  return shortHash([conversation, caller.machine, caller.name, caller.isLearning || source].join("\n"));
}

/** The `distinct` of a new entry. It is in the file, so that it holds later, and for whoever gets the file. */
export async function marksOnParts(
  writing: WriteContext,
  probing: Promise<Probe> | undefined,
  draft: Text & Fields & Pick<Entry, "type">,
  root: Root,
): Promise<Fields["distinct"]> {
  const { catalog } = writing.knowledge;
  const since = validFrom(draft) ?? Date.now();
  const earlier = justStored(writing).filter(
    (entry) =>
      isCurrent(catalog, entry) &&
      Math.abs(since - (validFrom(entry) ?? since)) <= MOST_DATED_APART_MS &&
      // A shared file must not name a private entry.
      (root.isPrivate || rootOf(entry.key) === root),
  );
  if (earlier.length === 0) return undefined;
  const parts = await probing
    ?.then((probe) => partsBeside(catalog, probe, draft, earlier))
    .catch(ignoring(isIndexFailure));
  if (!parts?.length) return undefined;
  return Object.fromEntries(parts.map((part) => [part.id, pairFingerprint(draft, part)]));
}

function justStored(writing: WriteContext): Entry[] {
  const { catalog, history } = writing.knowledge;
  const session = sessionOf(writing);
  const stored: Entry[] = [];
  let next = Date.now();
  for (const change of history.changes().take(MOST_CHANGES_READ)) {
    const time = Date.parse(change.date);
    if (next - time > LONGEST_PAUSE_MS || stored.length === MOST_EARLIER) break;
    const entry = catalog.get(change.id);
    if (!entry || change.session !== session || change.action !== "created" || catalog.isHub(entry)) continue;
    stored.push(entry);
    next = time;
  }
  return stored;
}
