// The claims of a note without a record: what it named in the code of its day.
import { posix, relative } from "node:path";
import type { Anchor } from "../../entry/anchors.ts";
import type { Note } from "../checker.ts";
import { locate, type Place, type Subject } from "../locate/index.ts";
import { earnsRecord, LONGEST_TEXT, type Mention, MOST_MENTIONS, mentionsIn } from "../mentions/index.ts";
import { isCommitted, type Snapshot, trackRead } from "../repository/index.ts";
import { hashOf, kindOf, Role } from "../source/index.ts";
import { ifCloned, type UncheckedReason } from "../unchecked.ts";
import type { Claim } from "./baseline.ts";
import { absentRefs } from "./without-history.ts";

export interface Claims {
  claims: Claim[];
  /** Set if the clone lacks the code of the note's day. `refs` may have been in it, and are not in the checkout. */
  gap?: { reason: UncheckedReason; refs: string[] };
}

/** The commit that a text was written at. With a `gap`, it is only the nearest that the clone has. */
interface Day {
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

/** What each line named when it was written. */
export async function claimsByLine(note: Note, file: string, snapshot: Snapshot): Promise<Claims> {
  const { root } = snapshot.git;
  const path = relative(root, file).replaceAll("\\", "/");
  const claims = new Map<string, Claim>();
  let gap: Claims["gap"];
  for (const [day, lines] of await linesByDay(note, path, snapshot)) {
    for (const text of inReadableParts(lines)) {
      // Frontmatter is not part of the note's text.
      const mentions = mentionsIn(text).filter(
        ({ ref }) => !claims.has(ref) && (note.text.length > LONGEST_TEXT || note.text.includes(ref)),
      );
      if (mentions.length === 0) continue;
      const subject = { text, mentions, root, folder: posix.dirname(path) };
      const found = await claimsOn(day, subject, snapshot, isRepositorysOwn);
      for (const claim of found.claims) claims.set(claim.mention.ref, claim);
      const kinds = mentions.filter(({ kind, isScript }) => isScript || kind === "path" || kind === "name");
      const refs = found.gap?.refs.filter((ref) => kinds.some((mention) => mention.ref === ref)) ?? [];
      gap = found.gap ? { ...found.gap, refs: [...(gap?.refs ?? []), ...refs] } : gap;
    }
  }
  return { claims: [...claims.values()], gap };
}

async function claimsOn(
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
async function dayOf(note: Note, snapshot: Snapshot): Promise<Day | undefined> {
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
function dayAt(commit: string, cuts: string[]): Day {
  return { commit, gap: cuts.includes(commit) ? "shallow_clone" : undefined };
}

/** A file that git has no history for is dated as a whole. */
async function linesByDay(note: Note, path: string, snapshot: Snapshot): Promise<[Day, string[]][]> {
  const { git, history } = snapshot;
  const allLines = note.text.split("\n");
  trackRead("log", path);
  const isTracked = (await history.treeAt(history.head)).files.has(path) && snapshot.tree.files.has(path);
  if (!isTracked) {
    const day = await dayOf(note, snapshot);
    return day ? [[day, allLines]] : [];
  }
  const [blamed, cuts] = [await ifCloned(git.linesByCommit(path)), await history.cuts()];
  if (!blamed) return [[{ commit: history.head, gap: "partial_clone" }, allLines]];
  return [...blamed].map(([commit, lines]) => [dayAt(commit, cuts), lines]);
}

/** Only so much of one text is read, so a longer one is halved until all of it is. */
function inReadableParts(lines: string[]): string[] {
  const text = lines.join("\n");
  if (lines.length < 2 || (text.length <= LONGEST_TEXT && mentionsIn(text).length < MOST_MENTIONS))
    return [text];
  const half = Math.ceil(lines.length / 2);
  return [lines.slice(0, half), lines.slice(half)].flatMap(inReadableParts);
}

/** Instructions for agents name many tools and conventions, which the code merely happens to mention too. */
function isRepositorysOwn({ mention, path, excerpt }: Place): boolean {
  if (!excerpt) return !mention.ref.startsWith("/") || mention.ref.includes(".");
  const isDefined = excerpt.role >= Role.assigns || mention.ref.startsWith("--");
  return (
    (mention.isScript && !path.startsWith(".")) ||
    (mention.kind === "name" && isDefined && !["prose", "test"].includes(kindOf(path)))
  );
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
