import { join } from "node:path";
import { Queue, waitAtMost } from "../../base/async.ts";
import { InkwellError, messageOf, systemCode } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { sparse } from "../../base/sparse.ts";
import { clip } from "../../base/text.ts";
import { userCacheFolder } from "../../runtime/assets.ts";
import { ownFileTest } from "../../store/own-files.ts";
import {
  type CheckOptions,
  type Checks,
  NO_FINDINGS,
  type Note,
  type Recorder,
  type Verdict,
} from "../checker.ts";
import { claimsOf, judgeAll, type Outcome, uncheckedOf, verdictOf } from "../judge/index.ts";
import {
  Blobs,
  Drafts,
  Git,
  type Sighting,
  type Snapshot,
  snapshotAt,
  WorkingTree,
  wasStopped,
} from "../repository/index.ts";
import { CannotCheck, type Unchecked } from "../unchecked.ts";
import { recordOf } from "./record.ts";
import { pathsOf, SavedVerdicts } from "./verdicts.ts";

export interface CheckoutPlace {
  root: string;
  /** The hash of the repository's address. */
  id: string;
  /** Changes whenever another commit is checked out, or more is fetched. It must be much quicker than asking git. */
  headStamp(): string;
}

/** A verdict, with what must stay as it is for the verdict to stand. */
interface Known {
  version: string;
  isDetailed: boolean;
  verdict?: Verdict;
  head: string;
  stamps: Map<string, string>;
  /** The snapshot's, if any other file could change the verdict: what is gone may come back anywhere. */
  state?: string;
}

/** A note's verdict, and what it rests on. */
interface Judged {
  verdict?: Verdict;
  paths: string[];
  /** It was made without part of the history. */
  isProvisional?: boolean;
}

const PENDING: Unchecked = { reason: "pending" };
/** A verdict that depends on every file is given at once, but after this long git is asked again behind it. */
const TRUSTED_MS = 1000;
/** Less judging than this is done again sooner than saved. */
const WORTH_SAVING_MS = 300;
const SAVE_EVERY_MS = 5000;

/** Checks notes against one working tree. A verdict is kept until a file that it rests on changes. */
export class Checkout {
  readonly #git: Git;
  readonly #tree: WorkingTree;
  readonly #saved: SavedVerdicts;
  readonly #onFailure: (error: unknown) => void;
  readonly #known = new Map<string, Known>();
  /** The calls that a caller no longer waits for go on one at a time. */
  readonly #overdue = new Queue();
  #unsavedMs = 0;
  #isClosed = false;

  constructor({ root, id, headStamp }: CheckoutPlace, onFailure: (error: unknown) => void) {
    const [git, cache] = [new Git(root), join(userCacheFolder(), "code")];
    const isOwn = ownFileTest(root);
    const [blobs, drafts] = [
      new Blobs(git, join(cache, `${id}.words`), (path) => isOwn(`${root}/${path}`)),
      new Drafts(join(cache, "drafts"), root),
    ];
    this.#git = git;
    this.#tree = new WorkingTree({ id, git, blobs, drafts }, headStamp);
    this.#saved = new SavedVerdicts(join(cache, `${shortHash(root)}.verdicts`));
    this.#onFailure = onFailure;
  }

  async check(notes: Note[], { isDetailed = false, since, waitMs }: CheckOptions): Promise<Checks> {
    if (since !== undefined) return checksOf(await this.#brokenSince(notes, since));
    const { last } = this.#tree;
    const verdicts = new Map<Note, Verdict | undefined>();
    const open: Note[] = [];
    let restsOnAll = false;
    for (const note of notes) {
      const known = last && this.#standing(note, false, last);
      const willDo = known && hasEnoughDetail(known, isDetailed);
      verdicts.set(note, willDo ? known.verdict : withUnchecked(known?.verdict, PENDING));
      // Whoever asks for details is about to act on them, so an older verdict is given only if time runs out.
      if (!willDo || isDetailed) open.push(note);
      restsOnAll ||= known?.state !== undefined;
    }
    if (open.length > 0) {
      const work = this.#judgeEach(open, isDetailed, performance.now() + (waitMs ?? Infinity), verdicts);
      await (waitMs === undefined ? work : waitAtMost(waitMs, work));
    }
    if (last && Date.now() - last.time > TRUSTED_MS && restsOnAll && !isDetailed)
      this.#tree.look().catch((error) => {
        this.#uncheckedBy(error);
        this.#tree.forget();
      });
    return checksOf(verdicts);
  }

  async recorder(folder: string): Promise<Recorder> {
    const askedAt = Date.now();
    const prepare = async () => {
      const [sighting, base] = await Promise.all([
        this.#tree.last ?? this.#tree.look(),
        this.#git.lastMainCommit(),
      ]);
      await sighting.snapshot.tree.index();
      return { sighting, base: base ?? sighting.snapshot.history.head };
    };
    const prepared = await prepare().catch((error) => this.#uncheckedBy(error));
    const record: Recorder = async (note, isRenewed) => {
      if ("reason" in prepared) return { anchors: note.anchors, unchecked: prepared.reason };
      const { sighting, base } = prepared;
      const { recording, isComplete, paths } = await recordOf(note, isRenewed, {
        snapshot: sighting.snapshot,
        base,
        folder,
      });
      if (sighting.time >= askedAt || (isComplete && this.#tree.isAsSeen(sighting, this.#stampsOf(paths))))
        return recording;
      const { snapshot } = await this.#tree.look();
      return snapshot === sighting.snapshot
        ? recording
        : (await recordOf(note, isRenewed, { snapshot, base, folder })).recording;
    };
    // Where git fails the note is still written, with the record that it had.
    return (note, isRenewed) =>
      record(note, isRenewed).catch((error) => ({
        anchors: note.anchors,
        unchecked: this.#uncheckedBy(error).reason,
      }));
  }

  close(): void {
    this.#isClosed = true;
    this.#saveAfter(WORTH_SAVING_MS);
  }

  /** Puts each note's verdict in `verdicts` as it comes. It never rejects: a failure is the verdict's `unchecked`. */
  async #judgeEach(
    notes: Note[],
    isDetailed: boolean,
    deadline: number,
    verdicts: Map<Note, Verdict | undefined>,
  ): Promise<void> {
    const askedAt = Date.now();
    let seen = isDetailed ? undefined : this.#tree.last;
    const look = async () => {
      seen = undefined;
      seen = await this.#tree.look();
      return seen;
    };
    const step = async (note: Note) => {
      const sighting = seen ?? (await look());
      const known =
        this.#standing(note, isDetailed, sighting) ?? (await this.#judge(note, isDetailed, sighting));
      if (sighting.time >= askedAt || this.#tree.isAsSeen(sighting, known.stamps)) return known;
      return this.#judge(note, isDetailed, await look());
    };
    // In order of date, since notes without a record need the tree of their day.
    const queue = notes.toSorted((a, b) => b.date - a.date);
    for (const [i, note] of queue.entries()) {
      if (this.#isClosed) return;
      try {
        const known = await (performance.now() < deadline ? step(note) : this.#overdue.run(() => step(note)));
        verdicts.set(note, known.verdict);
        this.#saveAfter(i === queue.length - 1 ? WORTH_SAVING_MS : SAVE_EVERY_MS);
      } catch (error) {
        const unchecked = this.#uncheckedBy(error);
        // Without a snapshot the others would fail alike, and after a timeout each would take as long.
        const isFinal = !seen || wasStopped(error);
        for (const failed of isFinal ? queue.slice(i) : [note])
          verdicts.set(failed, withUnchecked(verdicts.get(failed), unchecked));
        if (isFinal) return;
      }
      await new Promise((resolve) => setImmediate(resolve));
    }
  }

  /** A check that fails must not fail the search or the write that it is part of, so even a bug becomes a reason. */
  #uncheckedBy(error: unknown): Unchecked {
    if (error instanceof CannotCheck) return { reason: error.reason, ...sparse({ detail: error.detail }) };
    this.#onFailure(error);
    return { reason: systemCode(error) ? "unreadable" : "error", detail: messageOf(error) };
  }

  #saveAfter(ms: number): void {
    if (this.#unsavedMs < ms) return;
    this.#unsavedMs = 0;
    this.#saved.save();
  }

  async #verdictOn(note: Note, isDetailed: boolean, snapshot: Snapshot): Promise<Judged> {
    const saved = await this.#saved.get(note, snapshot);
    if (saved && !(isDetailed && saved.verdict)) return saved;
    const start = performance.now();
    const { claims, gap } = await claimsOf(note, snapshot);
    const outcomes = await judgeAll(note, claims, snapshot);
    const isProvisional =
      Boolean(gap) || outcomes.some((outcome) => outcome.obstacle || outcome.lacksHistory);
    if (!isProvisional) await this.#saved.set(note, outcomes, snapshot);
    if (!isProvisional && !saved) this.#unsavedMs += performance.now() - start;
    const verdict = await verdictOf(outcomes, uncheckedOf(outcomes, gap), isDetailed, snapshot);
    return { verdict, paths: pathsOf(outcomes), isProvisional };
  }

  async #judge(note: Note, isDetailed: boolean, sighting: Sighting): Promise<Known> {
    const { snapshot, head } = sighting;
    const { verdict, paths, isProvisional } = await this.#verdictOn(note, isDetailed, snapshot);
    const state =
      isProvisional || verdict?.gone.length || verdict?.awaited.length ? snapshot.state : undefined;
    const known = { version: note.version, isDetailed, verdict, head, stamps: this.#stampsOf(paths), state };
    // A file may become readable without any change that shows.
    if (verdict?.unchecked?.reason !== "unreadable" && this.#tree.isAsSeen(sighting, known.stamps))
      this.#known.set(note.id, known);
    return known;
  }

  #standing({ id, version }: Note, isDetailed: boolean, { snapshot, head }: Sighting): Known | undefined {
    const known = this.#known.get(id);
    if (known?.version !== version || known.head !== head) return undefined;
    if (known.state && known.state !== snapshot.state) return undefined;
    if (!hasEnoughDetail(known, isDetailed)) return undefined;
    return known.stamps.entries().every(([path, stamp]) => this.#tree.stampOf(path) === stamp)
      ? known
      : undefined;
  }

  #stampsOf(paths: string[]): Map<string, string> {
    return new Map(paths.map((path) => [path, this.#tree.stampOf(path)]));
  }

  async #brokenSince(notes: Note[], since: string): Promise<Map<Note, Verdict | undefined>> {
    const { snapshot: now } = await this.#tree.look();
    const { head } = now.history;
    const other = await now.git.resolve(since);
    const fork = other && head && (await now.git.commonAncestor(other, head));
    if (!fork)
      throw new InkwellError(
        "invalid",
        `"${clip(since, 80)}" is no branch or commit that shares history with this checkout; check the name, and in a shallow clone run "git fetch --unshallow".`,
      );
    const then = await snapshotAt(now, fork);
    const verdicts = new Map<Note, Verdict | undefined>();
    for (const note of notes) {
      if (!(await this.#verdictOn(note, false, now)).verdict) continue;
      const { claims, gap } = await claimsOf(note, now);
      const outcomes = await judgeAll(note, claims, now);
      const broken = outcomes.filter(({ is }) => is === "gone" || is === "changed");
      const before = broken.length ? await judgeAll(note, claims, then) : [];
      const isNew = ({ claim, is }: Outcome) => !before.some((old) => old.claim === claim && old.is === is);
      verdicts.set(note, await verdictOf(broken.filter(isNew), uncheckedOf(outcomes, gap), true, now));
    }
    return verdicts;
  }
}

const hasEnoughDetail = (known: Known, isDetailed: boolean) =>
  !isDetailed || !known.verdict || known.isDetailed;

const withUnchecked = (verdict: Verdict | undefined, unchecked: Unchecked) => ({
  ...(verdict ?? NO_FINDINGS),
  unchecked,
});

function checksOf(verdicts: Map<Note, Verdict | undefined>): Checks {
  const pairs = [...verdicts].flatMap(([{ id }, verdict]) => (verdict ? [[id, verdict] as const] : []));
  const pending = pairs.filter(([, { unchecked }]) => unchecked === PENDING).length;
  return { verdicts: Object.fromEntries(pairs), pending };
}
