import { join } from "node:path";
import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import { systemCode } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { sparse } from "../../base/sparse.ts";
import { VERSION } from "../../base/version.ts";
import type { Note, Verdict } from "../checker.ts";
import { commitAtWriting, type Outcome } from "../judge/index.ts";
import { type Snapshot, stampOf } from "../repository/index.ts";

// Raise the number whenever a rule changes.
const FORMAT = `inkwell ${VERSION} verdicts 10`;
const MOST_SAVED = 20_000;

/** A ref, as its start and length in the note. The cache holds no words of a note, so a purge need not reach it. */
type Span = [start: number, length: number];

/** What a verdict rests on. */
export interface Grounds {
  paths: string[];
  /** The names that were looked for in every file. */
  sought: Span[];
  /** These had been received. */
  commits: string[];
  /** It turns on other branches or on uncommitted work, so any change may overturn it. */
  isVolatile: boolean;
}

interface Saved {
  marks: { is: Outcome["is"]; span: Span; now?: string }[];
  grounds: Grounds;
  signature: string;
}

/**
 * The verdicts on one checkout, kept between processes. Judging a thousand old notes from history takes a minute or
 * more, and a commit overturns few of the verdicts.
 */
export class SavedVerdicts {
  readonly #path: string;
  #loaded: Map<string, Saved> | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** None unless all that the verdict rests on is as it was. */
  async get(note: Note, snapshot: Snapshot): Promise<{ verdict?: Verdict; paths: string[] } | undefined> {
    const saved = this.#all.get(keyOf(note));
    if (!saved || saved.signature !== (await signatureOf(note, saved.grounds, snapshot))) return undefined;
    const findings = (wanted: Outcome["is"]) =>
      saved.marks
        .filter(({ is }) => is === wanted)
        .map(({ span, now }) => ({ ref: refAt(note, span), ...sparse({ now }) }));
    const verdict = {
      gone: findings("gone"),
      changed: findings("changed"),
      awaited: findings("awaited").map(({ ref }) => ref),
    };
    return { verdict: saved.marks.length ? verdict : undefined, paths: saved.grounds.paths };
  }

  async set(note: Note, outcomes: Outcome[], snapshot: Snapshot): Promise<void> {
    const spanOf = ({ claim }: Outcome): Span => [
      wordsOf(note).indexOf(claim.mention.ref),
      claim.mention.ref.length,
    ];
    // Another repository's record may come to apply after a fetch.
    if ((note.anchors && outcomes.length === 0) || outcomes.some((outcome) => spanOf(outcome)[0] < 0)) return;
    const marked = outcomes.filter(({ is }) => is !== "intact");
    const grounds = {
      paths: pathsOf(outcomes),
      sought: marked
        .filter(({ is, claim }) => is === "gone" && ["name", "text", "word"].includes(claim.mention.kind))
        .map(spanOf),
      commits: [...new Set(outcomes.map(({ claim }) => claim.anchor.commit))],
      isVolatile: marked.some(
        ({ claim, baseline }) => claim.anchor.isAhead || !baseline?.commit?.startsWith(claim.anchor.commit),
      ),
    };
    const marks = marked.map((outcome) => ({ is: outcome.is, span: spanOf(outcome), now: outcome.now }));
    this.#all.delete(keyOf(note));
    this.#all.set(keyOf(note), { marks, grounds, signature: await signatureOf(note, grounds, snapshot) });
  }

  save(): void {
    try {
      writeCacheFile(this.#path, FORMAT, [JSON.stringify([...this.#all].slice(-MOST_SAVED))]);
    } catch (error) {
      // Without the cache the next process only judges them again.
      if (!systemCode(error)) throw error;
    }
  }

  get #all(): Map<string, Saved> {
    this.#loaded ??= new Map(JSON.parse(readCacheFile(this.#path, FORMAT)?.[0]?.toString() ?? "[]"));
    return this.#loaded;
  }
}

/** The files that the outcomes were read from, or found absent. */
export function pathsOf(outcomes: Outcome[]): string[] {
  const paths = outcomes.flatMap(({ claim, source, now }) => [
    claim.anchor.path,
    source?.path,
    claim.anchor.hash ? undefined : now,
  ]);
  return [...new Set(paths.flatMap((path) => path ?? []))];
}

const wordsOf = ({ text, resource = "" }: Note) => `${text}\n${resource}`;
const refAt = (note: Note, [start, length]: Span) => wordsOf(note).slice(start, start + length);
const keyOf = (note: Note) =>
  sha256(JSON.stringify([wordsOf(note), note.anchors, note.isOwn, note.isByLine])).slice(0, 24);

async function signatureOf(
  note: Note,
  { paths, sought, commits, isVolatile }: Grounds,
  snapshot: Snapshot,
): Promise<string> {
  const { tree, history, git } = snapshot;
  const holders = await Array.fromAsync(
    sought,
    async (span) => (await tree.pathsWith(refAt(note, span))).all,
  );
  const facts = [
    [...paths, ...holders.flat()].map((path) => [
      path,
      tree.files.get(path) ?? stampOf(join(git.root, path)) !== "",
    ]),
    await Array.fromAsync(commits, async (commit) => (await history.standingOf(commit)).is),
    note.anchors ? "" : await commitAtWriting(note, snapshot),
    isVolatile && snapshot.state,
  ];
  return sha256(JSON.stringify(facts)).slice(0, 16);
}
