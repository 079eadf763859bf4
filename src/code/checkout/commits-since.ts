// The commits that have touched the code that a note rests on. They are no mark, since most leave the note true.

import { redact } from "../../entry/secrets.ts";
import type { Note } from "../checker.ts";
import {
  closestLines,
  type EvidenceOutcome,
  judgeEvidence,
  mentionOf,
  surroundingsHash,
} from "../evidence/index.ts";
import { claimsOf, culpritOf, judgeAll, matches, type Outcome } from "../judge/index.ts";
import { likeliestExcerpt } from "../locate/index.ts";
import { sharedTerms, termsOf } from "../mentions/index.ts";
import type { Snapshot } from "../repository/index.ts";
import { commitLine } from "../repository/index.ts";
import { type Excerpt, excerptsOf, Role, type Source, surroundingsOf } from "../source/index.ts";
import { ifCloned } from "../unchecked.ts";

/** A function or a statement that the note rests on. */
interface Subject {
  path: string;
  /** The commit of its anchor, if it has one. */
  commit?: string;
  /** Where it is in a version of the file. */
  find(version: Source): Pick<Excerpt, "start" | "end"> | undefined;
  /** Whether that version has it as it was when the note was last confirmed. */
  isAsRecorded(version: Source): boolean;
}

const MOST_LISTED = 5;
const MOST_SUBJECTS = 8;

/** The short id and subject of each, newest first. Of many, those whose subjects speak of a fix or of the note. */
export async function commitsSince(note: Note, snapshot: Snapshot): Promise<string[]> {
  const { history } = snapshot;
  if (!history.head || note.isByLine) return [];
  const terms = termsOf(note.text);
  const names = await judgeAll(note, (await claimsOf(note, snapshot)).claims, snapshot);
  const quotes = await judgeEvidence(note, snapshot);
  // A quote that is only in another file may have been there all along, while its own was edited.
  for (const quote of quotes.filter(({ state }) => state === "moved"))
    quotes.push({ ...quote, source: await snapshot.tree.source(quote.evidence.file) });
  const subjects = [...quotes.flatMap((quote) => quotedSubject(quote)), ...namedSubjects(names, terms)];
  const wholeFiles = quotes
    .flatMap(fileSubject)
    .filter(({ path }) => !subjects.some((other) => other.path === path));
  const touching = await Array.fromAsync([...subjects, ...wholeFiles].slice(0, MOST_SUBJECTS), (subject) =>
    ifCloned(commitsTouching(subject, note, snapshot)),
  );
  // Code that has been deleted has no lines left to follow.
  const broken = quotes.flatMap(({ state, claim, baseline }) =>
    state === "changed" && claim ? { claim, baseline, is: state } : [],
  );
  const culprits = await Array.fromAsync(
    [...broken, ...names.filter(({ is }) => is === "gone")].slice(0, MOST_SUBJECTS),
    (outcome) => culpritOf(outcome, history),
  );
  const lines = touching
    .flatMap((commits) => commits ?? [])
    .sort((a, b) => b.time - a.time)
    .map(commitLine);
  const all = [...new Set([...lines, ...culprits.filter((line) => line !== undefined)])];
  const weightOf = (line: string) =>
    (culprits.includes(line) ? 10 : 0) + Number(/\bfix/i.test(line)) + sharedTerms(terms, line);
  const chosen = all.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, MOST_LISTED);
  return all.filter((line) => chosen.includes(line)).map(redact);
}

async function commitsTouching(
  { path, commit, find, isAsRecorded }: Subject,
  note: Note,
  { history }: Snapshot,
) {
  const versionAt = async (id: string) => (await history.treeAt(id, path)).source(path);
  const source = await versionAt(history.head);
  const place = source && !isAsRecorded(source) && find(source);
  const standing = commit ? await history.standingOf(commit) : undefined;
  if (!place || standing?.is === "ahead") return [];
  const since = standing?.fork || (await history.commitAt(note.date));
  const lines = [place.start, Math.max(place.start, place.end - 1)].map((offset) => source.lineAt(offset));
  const cuts = await history.cuts();
  const commits = [];
  // The code may have been recorded on a branch, or before it was committed, so its content tells where to stop.
  for (const touch of await history.commitsTouching(path, lines, since)) {
    const version = cuts.includes(touch.commit) ? undefined : await versionAt(touch.commit);
    if (cuts.includes(touch.commit) || (version && isAsRecorded(version))) break;
    commits.push(touch);
  }
  return commits;
}

/** The definitions that it names. Of a class with a member that it names, it speaks only of that. */
function namedSubjects(outcomes: Outcome[], terms: Set<string>): Subject[] {
  const owners = new Set(outcomes.map(({ claim }) => claim.mention.owner));
  return outcomes.flatMap(({ claim, is, source }) => {
    const { mention, anchor } = claim;
    if (
      !["name", "word"].includes(mention.kind) ||
      owners.has(mention.ref) ||
      is === "awaited" ||
      is === "unknown"
    )
      return [];
    const definitionsIn = (version: Source) =>
      excerptsOf(version, mention).filter(({ role }) => role >= Role.assigns);
    return {
      path: source?.path ?? anchor.path,
      commit: anchor.commit,
      find: (version) => likeliestExcerpt(definitionsIn(version), terms),
      isAsRecorded: (version) => matches(claim, version),
    };
  });
}

function quotedSubject(outcome: EvidenceOutcome): Subject[] {
  const { evidence, lines } = outcome;
  const find = (version: Source) => {
    const found = closestLines(version, evidence.quote);
    if (!found) return undefined;
    const offsetOf = (line: number) => version.text.split("\n", line).join("\n").length;
    return surroundingsOf(version, found.first > 1 ? offsetOf(found.first - 1) + 1 : 0, offsetOf(found.last));
  };
  return evidence.absent ? [] : subjectOf(outcome, find, lines?.source);
}

/** Any line of its file may end what is absent. */
function fileSubject(outcome: EvidenceOutcome): Subject[] {
  return outcome.evidence.absent
    ? subjectOf(outcome, ({ text }) => (text ? { start: 0, end: text.length } : undefined))
    : [];
}

function subjectOf(
  { evidence, claim, source: home }: EvidenceOutcome,
  find: Subject["find"],
  source = home,
): Subject[] {
  const mention = mentionOf(evidence);
  const isAsRecorded = (version: Source) =>
    excerptsOf(version, mention).some((place) => surroundingsHash(place, mention) === claim?.surroundings);
  return source ? [{ path: source.path, commit: claim?.anchor.commit, find, isAsRecorded }] : [];
}
