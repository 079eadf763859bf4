import { shortHash } from "../../base/hash.ts";
import { idFromPath } from "../../entry/entry.ts";
import { mergeEntry } from "../../entry/merge/entry.ts";
import { parseFile } from "../../entry/parse.ts";
import { hubAsCreated } from "../hubs.ts";
import { conflictCopy, type File, type MergeRules } from "./conflict-copy.ts";
import { editOfRetired, type Retirement, type Version } from "./retirement.ts";

/** One side's changes, by path under `entries/`. */
export type Changes = Map<string, { before?: Buffer; after?: Buffer }>;

interface MergedFiles {
  /** The merged content of every path that either side changed; undefined means delete it. */
  files: Map<string, Buffer | undefined>;
  copies: string[];
}

/** The three versions of one entry, whose paths may differ. */
interface ThreeWay {
  base?: File;
  ours?: File;
  theirs?: File;
}

/** Merges entry by entry, following each through renames by its id. */
export function mergeFiles(ours: Changes, theirs: Changes, rules: MergeRules): MergedFiles {
  const files: MergedFiles["files"] = new Map(
    [...ours.keys(), ...theirs.keys()].map((path) => [path, undefined]),
  );
  const copies: string[] = [];
  const place = ({ path, bytes }: File) => {
    const free = files.get(path) ? path.replace(/\.md$/i, `-${shortHash(bytes)}.md`) : path;
    files.set(free, bytes);
    return free;
  };
  const [supersededByUs, supersededByThem] = [supersededIn(ours), supersededIn(theirs)];
  // If two entries end up at one path, theirs keeps it.
  const entries = matchEntries(ours, theirs).sort(
    (a, b) => Number(keepsTheirPath(b)) - Number(keepsTheirPath(a)),
  );
  for (const entry of entries) {
    const { base, ours: mine, theirs: other } = entry;
    if (!mine || !other) {
      // An edit beats a deletion.
      const survivor = mine ?? other;
      if (survivor && !base?.bytes.equals(survivor.bytes)) place(survivor);
      continue;
    }
    const start = base?.bytes ?? hubAsCreated(mine.bytes, rules.schema);
    const { bytes, clashes } = mergeEntry(start, mine.bytes, other.bytes);
    const path = place({ path: keepsTheirPath(entry) ? other.path : mine.path, bytes });
    const sides = [versionOf(mine, supersededByUs), versionOf(other, supersededByThem)] as const;
    const keep = (lost: Buffer, keys: string[], retirement?: Retirement) => {
      const conflict = { lost, base: start, clashes: [...new Set(keys)], retirement };
      if (keys.length) copies.push(place(conflictCopy(conflict, { path, bytes }, rules)));
    };
    const ourEdit = base && editOfRetired(base, sides[0], sides[1]);
    const theirEdit = base && editOfRetired(base, sides[1], sides[0]);
    keep(mine.bytes, [...clashes, ...(ourEdit?.clashes ?? [])], ourEdit?.retirement);
    if (theirEdit) keep(other.bytes, theirEdit.clashes, theirEdit.retirement);
  }
  return { files, copies };
}

/** The ids that a side's new files supersede. The old file need not say so itself. */
function supersededIn(changes: Changes): Set<string | undefined> {
  const added = changes.values().flatMap(({ before, after }) => (after && !before ? [after] : []));
  return new Set(added.map((bytes) => parseFile(bytes).fields.supersedes));
}

function versionOf(file: File, superseded: Set<string | undefined>): Version {
  return { bytes: file.bytes, hasSuccessor: superseded.has(identityOf(file)) };
}

function keepsTheirPath({ base, ours, theirs }: ThreeWay): boolean {
  return theirs !== undefined && (theirs.path !== base?.path || !ours || ours.path === base.path);
}

function matchEntries(ourChanges: Changes, theirChanges: Changes): ThreeWay[] {
  const [ours, theirs] = [sideOf(ourChanges), sideOf(theirChanges)];
  const entries: ThreeWay[] = [];
  for (const [path, { before }] of new Map([...ourChanges, ...theirChanges])) {
    const base = before && { path, bytes: before };
    if (base) entries.push({ base, ours: ours.follow(base), theirs: theirs.follow(base) });
  }
  for (const file of [...ours.added]) entries.push({ ours: file, theirs: theirs.claim(identityOf(file)) });
  for (const file of theirs.added) entries.push({ theirs: file });
  return entries;
}

/** Tracks one side's added files, so that each is matched to at most one entry. */
function sideOf(changes: Changes) {
  const added = new Set(
    [...changes].flatMap(([path, { before, after }]) => (after && !before ? { path, bytes: after } : [])),
  );
  const byName = new Map<string, File>();
  for (const file of added) byName.set(identityOf(file), file).set(shortHash(file.bytes), file);
  const claim = (name: string) => {
    const file = byName.get(name);
    return file && added.delete(file) ? file : undefined;
  };
  const follow = (base: File): File | undefined => {
    const change = changes.get(base.path);
    if (!change) return base;
    if (change.after) return { path: base.path, bytes: change.after };
    // A renamed file without an id can only be matched by its bytes.
    return claim(identityOf(base)) ?? claim(shortHash(base.bytes));
  };
  return { added, claim, follow };
}

export function identityOf({ path, bytes }: File): string {
  return parseFile(bytes).fields.id ?? idFromPath(path);
}
