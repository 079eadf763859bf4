import { type AnchorRecord, anchorOf, REPOSITORY_KEY } from "../../entry/anchors.ts";
import type { Note } from "../checker.ts";
import { type Mention, mentionsIn, snippetsIn, termsOf, wholeWordsIn } from "../mentions/index.ts";
import type { Snapshot } from "../repository/index.ts";
import { CannotCheck } from "../unchecked.ts";
import { type Claim, matches } from "./baseline.ts";
import { judge, type Outcome } from "./judge.ts";
import { type Claims, claimsFromHistory, committedPathOf, lastCommitOf } from "./unrecorded.ts";

/** What a note claims of this repository: its record or, without one, what it named at its date. */
export async function claimsOf(note: Note, snapshot: Snapshot): Promise<Claims> {
  if (!note.anchors) return claimsFromHistory(note, snapshot);
  const claims = recordedClaims(note, mentionsIn(note.text, note.resource));
  return { claims: claims.length > 0 && (await isOfRepository(note, claims, snapshot)) ? claims : [] };
}

export async function judgeAll(note: Note, claims: Claim[], snapshot: Snapshot): Promise<Outcome[]> {
  // Most notes' code is as it was, and then their terms and snippets are not needed.
  let terms: Set<string> | undefined;
  let snippets: string[] | undefined;
  const cited = new Set(
    claims.filter(({ mention }) => mention.kind === "path").map(({ anchor }) => anchor.path),
  );
  const owners = new Set(claims.flatMap(({ mention }) => mention.owner ?? []));
  const outcomes: Outcome[] = [];
  const context = {
    snapshot,
    date: note.date,
    isCommitted: () => committedPathOf(note, snapshot) !== undefined,
    noteCommit: () => lastCommitOf(note, snapshot),
    get terms() {
      terms ??= termsOf(note.text);
      return terms;
    },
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

/** The claims that `claimsOf` once found for a note without a record, in the same order. */
export function claimsIn(anchors: AnchorRecord, note: Note): Claim[] {
  const refs = Object.keys(anchors);
  const claims = recordedClaims({ ...note, anchors }, mentionsIn(note.text, note.resource));
  return claims.sort((a, b) => refs.indexOf(a.mention.ref) - refs.indexOf(b.mention.ref));
}

/** A fork or a mirror has another address, but the same commits. A shallow clone of one has only the same code. */
export async function isOfRepository(note: Note, claims: Claim[], snapshot: Snapshot): Promise<boolean> {
  const { id, history, tree } = snapshot;
  if (note.anchors?.[REPOSITORY_KEY] === id || (note.isOwn && committedPathOf(note, snapshot))) return true;
  const commit = claims.find(({ anchor }) => anchor.commit)?.anchor.commit;
  if (commit === undefined) return false;
  if ((await history.standingOf(commit)).is !== "unknown") return true;
  if ((await history.cuts()).length === 0) return false;
  for (const claim of claims) if (matches(claim, (await tree.sources([claim.anchor.path]))[0])) return true;
  if (note.isOwn) throw new CannotCheck("shallow_clone");
  return false;
}
