// The claims of a note without a record: what it named in the code of its day.
import { relative } from "node:path";
import type { Anchor } from "../../entry/anchors.ts";
import type { Note } from "../checker.ts";
import { locate, type Place, type Subject } from "../locate/index.ts";
import { earnsRecord, type Mention, mentionsIn } from "../mentions/index.ts";
import { isCommitted, type Snapshot, trackRead } from "../repository/index.ts";
import { hashOf } from "../source/index.ts";
import { ifCloned, type UncheckedReason } from "../unchecked.ts";
import type { Claim } from "./baseline.ts";
import { absentRefs } from "./without-history.ts";

export interface Claims {
  claims: Claim[];
  /** Set if the clone lacks the code of the note's day. `refs` may have been in it, and are not in the checkout. */
  gap?: { reason: UncheckedReason; refs: string[] };
}

/** The commit that a text was written at. With a `gap`, it is only the nearest that the clone has. */
export interface Day {
  commit: string;
  gap?: UncheckedReason;
}

export function anchorAt({ path, excerpt }: Place, commit: string): Anchor {
  return { path, commit, isAhead: false, hash: excerpt && hashOf(excerpt) };
}

export async function claimsFromHistory(note: Note, snapshot: Snapshot): Promise<Claims> {
  const mentions = mentionsIn(note.text, note.resource);
  const day = mentions.length > 0 && (await dayOf(note, snapshot));
  if (!day) return { claims: [] };
  const found = await claimsOn(day, { text: note.text, mentions, root: snapshot.git.root }, snapshot);
  // Such a note lacks a record because its write found none of its words in the code.
  if (found.gap && note.isByInkwell && !mentions.some(earnsRecord)) found.gap.refs = [];
  return note.isOwn || speaksOfThisCode(mentions, found.claims) ? found : { ...found, claims: [] };
}

export async function claimsOn(
  day: Day,
  subject: Subject,
  snapshot: Snapshot,
  counts: (place: Place) => boolean = () => true,
): Promise<Claims> {
  const { history } = snapshot;
  const tree = await ifCloned(history.treeAt(day.commit));
  const commit = tree ? day.commit : history.head;
  const places = await locate(tree ?? (await history.treeAt(commit)), subject);
  const claims = places
    .filter(counts)
    .map((place) => ({ mention: place.mention, anchor: anchorAt(place, commit) }));
  const reason = day.gap ?? ((await tree?.isWhole()) ? undefined : "partial_clone");
  if (!reason) return { claims };
  return {
    claims,
    gap: { reason, refs: await absentRefs(subject.text, subject.mentions, claims, snapshot) },
  };
}

/** None for a note that is older than the repository. A tracked note goes by its last commit, since a clone resets file times. */
export async function dayOf(note: Note, snapshot: Snapshot): Promise<Day | undefined> {
  const { history } = snapshot;
  const cuts = await history.cuts();
  if (committedPathOf(note, snapshot)) {
    const commit = await ifCloned(lastCommitOf(note, snapshot));
    return commit ? dayAt(commit, cuts) : { commit: history.head, gap: "partial_clone" };
  }
  const commit = await history.commitAt(note.date);
  return commit ? { commit } : cuts[0] ? dayAt(cuts[0], cuts) : undefined;
}

/** Git credits the commit at which history is cut off with all that came before it. */
export function dayAt(commit: string, cuts: string[]): Day {
  return { commit, gap: cuts.includes(commit) ? "shallow_clone" : undefined };
}

/** None unless the checkout tracks the note's file, and that has no uncommitted change. */
export function committedPathOf({ file }: Note, { git, tree }: Snapshot): string | undefined {
  const path = file && relative(git.root, file).replaceAll("\\", "/");
  if (path && !path.startsWith("../")) trackRead("log", path);
  return path && isCommitted(tree.files.get(path)) ? path : undefined;
}

export async function lastCommitOf(note: Note, snapshot: Snapshot): Promise<string | undefined> {
  const path = committedPathOf(note, snapshot);
  return path && snapshot.history.lastWriteOf(path);
}

/** For a note of no project: whether half of what can only be code was in this repository. */
function speaksOfThisCode(mentions: Mention[], claims: Claim[]): boolean {
  const found = new Set(claims.map(({ mention }) => mention.ref));
  const sure = mentions.filter(({ kind, ref }) => kind === "name" || (kind === "path" && /\/.*\./.test(ref)));
  return 2 * sure.filter(({ ref }) => found.has(ref)).length >= sure.length;
}
