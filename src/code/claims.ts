import { isAbsolute, posix, relative } from "node:path";
import { type Anchor, anchorOf, REPOSITORY_KEY } from "../entry/anchors.ts";
import type { Claim } from "./baseline.ts";
import type { Note } from "./checker.ts";
import { hashOf, Role } from "./excerpts.ts";
import { kindOf } from "./file-kinds.ts";
import { judge, type Outcome } from "./judge.ts";
import { locate, type Place } from "./locate.ts";
import { LONGEST_TEXT, type Mention, mentionsIn, snippetsIn, wholeWordsIn } from "./mentions.ts";
import type { Snapshot } from "./snapshot.ts";
import { termsOf } from "./terms.ts";

/** What a note claims of this repository: its record or, without one, what it named at its date. */
export async function claimsOf(note: Note, snapshot: Snapshot): Promise<Claim[]> {
  const mentions = mentionsIn(note.text, note.resource);
  if (note.isByLine && note.file) return claimsByLine(note.file, note.text, snapshot);
  if (!note.anchors) return claimsFromHistory(note, mentions, snapshot);
  const claims = recordedClaims(note, mentions);
  return (await isOfRepository(note, claims, snapshot)) ? claims : [];
}

export async function judgeAll(note: Note, claims: Claim[], snapshot: Snapshot): Promise<Outcome[]> {
  // Most notes' code is as it was, and then their snippets are not needed.
  let snippets: string[] | undefined;
  const cited = new Set(
    claims.filter(({ mention }) => mention.kind === "path").map(({ anchor }) => anchor.path),
  );
  const owners = new Set(claims.flatMap(({ mention }) => mention.owner ?? []));
  const outcomes: Outcome[] = [];
  const context = {
    snapshot,
    date: note.date,
    noteCommit: () => lastCommitOf(note, snapshot),
    terms: termsOf(note.text),
    snippets: () => (snippets ??= snippetsIn(note.text)),
    cited,
    owners,
    subjects: subjectsOf(
      note,
      claims.filter(({ mention }) => !owners.has(mention.ref)),
    ),
    outcomes,
  };
  // Values last, since they follow the names that hold them.
  const isValue = ({ mention }: Claim) => Number(mention.kind === "value");
  for (const claim of claims.toSorted((a, b) => isValue(a) - isValue(b)))
    outcomes.push(await judge(claim, context));
  return outcomes;
}

/** The names in the title, or else the first one in the text. */
function subjectsOf({ text }: Note, claims: Claim[]): Set<string> {
  const names = claims.flatMap(({ mention: { kind, ref } }) =>
    kind === "name" || kind === "word" ? ref : [],
  );
  const inTitle = names.filter((ref) => text.split("\n", 1)[0]?.includes(ref));
  return new Set(
    inTitle.length ? inTitle : names.sort((a, b) => text.indexOf(a) - text.indexOf(b)).slice(0, 1),
  );
}

/** An anchor for words that a hand edit has removed is passed over. */
export function recordedClaims({ anchors, text }: Note, mentions: Mention[]): Claim[] {
  const claims = new Map<string, Claim>();
  // A dependency's name is a plain word, and so no mention.
  const words = wholeWordsIn(text);
  const plainWords = Object.keys(anchors ?? {}).filter((ref) => words.has(ref));
  for (const mention of [...mentions, ...plainWords.map((ref): Mention => ({ ref, kind: "name" }))]) {
    const anchor = anchorOf(anchors, mention.ref);
    const fits =
      anchor &&
      (mention.kind === "path") === !anchor.hash &&
      !/^[/\\]|^\w:|(?:^|[/\\])\.\.(?:[/\\]|$)|\0/.test(anchor.path);
    if (fits && !claims.has(mention.ref)) claims.set(mention.ref, { mention, anchor });
  }
  return [...claims.values()];
}

/** A fork or a mirror has another address, but the same commits. */
export async function isOfRepository(
  note: Note,
  claims: Claim[],
  { id, history }: Snapshot,
): Promise<boolean> {
  if (note.anchors?.[REPOSITORY_KEY] === id) return true;
  const commit = claims.find(({ anchor }) => anchor.commit)?.anchor.commit;
  return commit !== undefined && (await history.standingOf(commit)).is !== "unknown";
}

export function anchorAt({ path, excerpt }: Place, commit: string, isAhead = false): Anchor {
  return { path, commit, isAhead, hash: excerpt && hashOf(excerpt) };
}

async function claimsFromHistory(note: Note, mentions: Mention[], snapshot: Snapshot): Promise<Claim[]> {
  const commit = mentions.length > 0 && (await commitAtWriting(note, snapshot));
  if (!commit) return [];
  const places = await locate(await snapshot.history.treeAt(commit), {
    text: note.text,
    mentions,
    root: snapshot.git.root,
  });
  if (!note.isOwn && !speaksOfThisCode(mentions, places)) return [];
  return places.map((place) => ({ mention: place.mention, anchor: anchorAt(place, commit) }));
}

/** What each line named when it was written. */
async function claimsByLine(file: string, text: string, { git, history }: Snapshot): Promise<Claim[]> {
  const path = relative(git.root, file).replaceAll("\\", "/");
  const claims = new Map<string, Claim>();
  for (const [commit, lines] of await git.linesByCommit(path)) {
    const part = lines.join("\n");
    // Frontmatter is not part of the text.
    const mentions = mentionsIn(part).filter(
      ({ ref }) => !claims.has(ref) && (text.length > LONGEST_TEXT || text.includes(ref)),
    );
    const subject = { text: part, mentions, root: git.root, folder: posix.dirname(path) };
    for (const place of mentions.length ? await locate(await history.treeAt(commit), subject) : [])
      if (isRepositorysOwn(place))
        claims.set(place.mention.ref, { mention: place.mention, anchor: anchorAt(place, commit) });
  }
  return [...claims.values()];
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

/** A clone gives every file the time of cloning, so the date of a tracked note is that of its last commit. */
export async function commitAtWriting(note: Note, snapshot: Snapshot): Promise<string | undefined> {
  return (await lastCommitOf(note, snapshot)) ?? snapshot.history.commitAt(note.date);
}

/** None unless the checkout tracks the note's file, and that has no uncommitted change. */
async function lastCommitOf({ file }: Note, { git, history, tree }: Snapshot): Promise<string | undefined> {
  const path = file && relative(git.root, file).replaceAll("\\", "/");
  const isCommitted = path && !isAbsolute(path) && /^\w+$/.test(tree.files.get(path) ?? "");
  return isCommitted ? history.lastWriteOf(path) : undefined;
}

/** For a note of no project: whether half of what can only be code was in this repository. */
function speaksOfThisCode(mentions: Mention[], places: Place[]): boolean {
  const found = new Set(places.map(({ mention }) => mention.ref));
  const sure = mentions.filter(({ kind, ref }) => kind === "name" || (kind === "path" && /\/.*\./.test(ref)));
  return 2 * sure.filter(({ ref }) => found.has(ref)).length >= sure.length;
}
