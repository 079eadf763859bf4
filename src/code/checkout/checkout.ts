import { join } from "node:path";
import { letOthersRun, Queue, waitAtMost } from "../../base/async.ts";
import { messageOf, systemCode } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { sparse } from "../../base/sparse.ts";
import type { Evidence } from "../../entry/evidence.ts";
import { userCacheFolder } from "../../runtime/assets.ts";
import { ownFileTest } from "../../store/own-files.ts";
import {
  type CheckOptions,
  type Checks,
  type Following,
  hasFindings,
  NO_FINDINGS,
  type Note,
  type Recorder,
  type Screened,
  type Verdict,
} from "../checker.ts";
import { screenEvidence } from "../evidence/index.ts";
import { Blobs, Drafts, Git, type Sighting, WorkingTree, wasStopped } from "../repository/index.ts";
import { CannotCheck, REMEDIES, type Unchecked } from "../unchecked.ts";
import { brokenSince } from "./broken-since.ts";
import { commitsSince } from "./commits-since.ts";
import { recordOf } from "./record.ts";
import { SavedVerdicts } from "./saved-verdicts.ts";
import { verdictOn } from "./verdict-on.ts";
import { Verdicts } from "./verdicts.ts";

export interface CheckoutPlace {
  root: string;
  /** The hash of the repository's address. */
  id: string;
  /** Changes whenever another commit is checked out, or more is fetched. It must be much quicker than asking git. */
  headStamp(): string;
}

const PENDING: Unchecked = { reason: "pending" };
/** Any file may bring back what is gone. Such a verdict is given at once, and after this long git is asked again. */
const TRUSTED_MS = 1000;
/** Other calls are served after this much judging. */
const SLICE_MS = 2;

/** Checks notes against one working tree. A verdict is kept until a fact that it rests on changes. */
export class Checkout {
  readonly #git: Git;
  readonly #tree: WorkingTree;
  readonly #saved: SavedVerdicts;
  readonly #onFailure: (error: unknown) => void;
  readonly #verdicts: Verdicts;
  readonly #follows = new Queue();
  /** The calls that a caller no longer waits for go on one at a time. */
  readonly #overdue = new Queue();
  /** For each note that waits to be judged, the last call that asked for it. Earlier calls leave it to that one. */
  readonly #askers = new Map<string, object>();
  /** What the verdicts were last compared with. */
  #seen: Sighting | undefined;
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
    this.#verdicts = new Verdicts(this.#tree);
    this.#saved = new SavedVerdicts(join(cache, `${shortHash(root)}.verdicts`));
    this.#onFailure = onFailure;
  }

  async check(notes: Note[], { isDetailed = false, since, waitMs }: CheckOptions): Promise<Checks> {
    if (since !== undefined)
      return checksOf(await brokenSince(notes, since, (await this.#tree.look()).snapshot, this.#saved));
    const isCurrent = this.#isCurrent();
    if (isCurrent) this.#verdicts.dropSaved(notes);
    const verdicts = new Map<Note, Verdict | undefined>();
    const open: Note[] = [];
    for (const note of notes) {
      const known = isCurrent ? this.#verdicts.get(note) : undefined;
      const verdict = (isDetailed && known?.detailed?.verdict) || known?.verdict;
      const willDo = known && (!isDetailed || !hasFindings(verdict) || known.detailed);
      verdicts.set(note, willDo ? verdict : withUnchecked(verdict, PENDING));
      // A caller that asks for details is about to act on them, so it gets an older verdict only if time runs out.
      if (!willDo || isDetailed) open.push(note);
    }
    const deadline = performance.now() + (waitMs ?? Infinity);
    if (open.length > 0) await within(waitMs, this.#judgeEach(open, isDetailed, deadline, verdicts));
    else if (verdicts.values().some(hasFindings)) this.#lookAgainIfDue();
    return checksOf(verdicts);
  }

  /** See `CodeChecker`. */
  async follow(onDropped: (id: string) => void, { waitMs }: CheckOptions): Promise<Following | undefined> {
    const verdicts = this.#verdicts;
    verdicts.listeners.add(onDropped);
    if (verdicts.size > 0 && (verdicts.dropSaved() || !this.#isCurrent()))
      await within(waitMs, this.#lookAgain());
    else this.#lookAgainIfDue();
    return verdicts.size === 0 || this.#isCurrent() ? verdicts : undefined;
  }

  /** Where git fails, the quotes are left out, since their files may be ignored ones. */
  async screen(all: Evidence[], folder: string): Promise<Screened[]> {
    const screenIn = ({ snapshot }: Sighting) =>
      Array.fromAsync(all, (given) => screenEvidence(given, snapshot, folder));
    try {
      const last = this.#tree.last;
      const screened = last && (await screenIn(last));
      const stamps =
        screened?.map(({ evidence: { file } }) => [file, this.#tree.stampOf(file)] as const) ?? [];
      const isSure = screened?.every(({ fault }) => !fault) && last && this.#tree.isAsSeen(last, stamps);
      return isSure && screened ? screened : await screenIn(await this.#tree.look());
    } catch (error) {
      const { reason, detail = REMEDIES[reason] } = this.#uncheckedBy(error);
      return all.map((evidence) => ({ evidence, fault: `it could not be checked: ${detail}` }));
    }
  }

  /** See `CodeChecker`. Where git fails there are none, and the note's check says why. */
  async commitsSince(notes: Note[], { waitMs }: CheckOptions): Promise<Map<string, string[]> | undefined> {
    const found = new Map<string, string[]>();
    const findAll = async () => {
      for (const note of notes) {
        try {
          found.set(
            note.id,
            await commitsSince(note, (this.#tree.last ?? (await this.#tree.look())).snapshot),
          );
        } catch (error) {
          this.#uncheckedBy(error);
          found.set(note.id, []);
        }
      }
    };
    await within(waitMs, findAll());
    return found.size === notes.length ? found : undefined;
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
      if (
        sighting.time >= askedAt ||
        (isComplete &&
          this.#tree.isAsSeen(
            sighting,
            paths.map((path) => [path, this.#tree.stampOf(path)]),
          ))
      )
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
    this.#git.close();
    this.#saved.save();
  }

  /** Puts each note's verdict in `verdicts` as it comes. It never rejects: a failure is the verdict's `unchecked`. */
  async #judgeEach(
    notes: Note[],
    isDetailed: boolean,
    deadline: number,
    verdicts: Map<Note, Verdict | undefined>,
  ): Promise<void> {
    const askedAt = Date.now();
    let mustLook = isDetailed || !this.#isCurrent();
    const look = async () => {
      mustLook = true;
      const sighting = await this.#look();
      mustLook = false;
      return sighting;
    };
    const step = async (note: Note) => {
      const sighting = (!mustLook && this.#seen) || (await look());
      const { verdict, isAsSeen } = await this.#judge(note, isDetailed, sighting);
      return isAsSeen || sighting.time >= askedAt
        ? verdict
        : (await this.#judge(note, isDetailed, await look())).verdict;
    };
    // In order of date, since notes without a record need the tree of their day.
    const queue = notes.toSorted((a, b) => b.date - a.date);
    const keyOf = ({ id }: Note) => (isDetailed ? `detailed ${id}` : id);
    for (const note of queue) this.#askers.set(keyOf(note), queue);
    let sliceEnd = performance.now() + SLICE_MS;
    for (const [i, note] of queue.entries()) {
      if (this.#isClosed) return;
      const isOverdue = performance.now() > deadline;
      if (this.#askers.get(keyOf(note)) === queue) this.#askers.delete(keyOf(note));
      else if (isOverdue) continue;
      try {
        verdicts.set(note, await (isOverdue ? this.#overdue.run(() => step(note)) : step(note)));
      } catch (error) {
        const unchecked = this.#uncheckedBy(error);
        // Without a snapshot the others would fail alike, and after a timeout each would take as long.
        const isFinal = mustLook || wasStopped(error);
        for (const failed of isFinal ? queue.slice(i) : [note])
          verdicts.set(failed, withUnchecked(verdicts.get(failed), unchecked));
        if (isFinal) return;
      }
      if (performance.now() < sliceEnd) continue;
      await letOthersRun();
      sliceEnd = performance.now() + SLICE_MS;
    }
  }

  /** False once another commit is checked out, or more is fetched. */
  #isCurrent(): boolean {
    return this.#seen !== undefined && this.#seen.head === this.#tree.headStamp();
  }

  /** Asks git, and drops the verdicts that its answer overturns. */
  async #look(): Promise<Sighting> {
    const sighting = await this.#tree.look();
    return this.#follows.run(async () => {
      await this.#verdicts.follow(sighting.snapshot);
      this.#seen = sighting;
      return sighting;
    });
  }

  /** It never rejects. After a failure no verdict stands, so the next check asks git and reports the cause. */
  #lookAgain(): Promise<unknown> {
    return this.#look().catch((error) => {
      this.#uncheckedBy(error);
      this.#seen = undefined;
    });
  }

  #lookAgainIfDue(): void {
    if (this.#seen && Date.now() - this.#seen.time > TRUSTED_MS) this.#lookAgain();
  }

  /** A check that fails must not fail the search or the write that it is part of, so even a bug becomes a reason. */
  #uncheckedBy(error: unknown): Unchecked {
    if (error instanceof CannotCheck) return { reason: error.reason, ...sparse({ detail: error.detail }) };
    this.#onFailure(error);
    return { reason: systemCode(error) ? "unreadable" : "error", detail: messageOf(error) };
  }

  /** Without `isAsSeen`, one of the verdict's files has changed since the sighting. */
  async #judge(note: Note, isDetailed: boolean, sighting: Sighting) {
    const { snapshot } = sighting;
    this.#verdicts.dropSaved([note]);
    const known = this.#verdicts.get(note);
    const willDo =
      known && (!isDetailed || !hasFindings(known.verdict) || known.detailed?.state === snapshot.state);
    const judged = willDo ? known : await verdictOn(note, isDetailed, snapshot, this.#saved);
    const isAsSeen = willDo || this.#verdicts.keep(note, judged, sighting);
    return { verdict: (isDetailed && judged.detailed?.verdict) || judged.verdict, isAsSeen };
  }
}

const within = (ms: number | undefined, work: Promise<unknown>) =>
  ms === undefined ? work : waitAtMost(ms, work);

const withUnchecked = (verdict: Verdict | undefined, unchecked: Unchecked) => ({
  ...(verdict ?? NO_FINDINGS),
  unchecked,
});

function checksOf(verdicts: Map<Note, Verdict | undefined>): Checks {
  const pairs = [...verdicts].flatMap(([{ id }, verdict]) => (verdict ? [[id, verdict] as const] : []));
  const pending = pairs.filter(([, { unchecked }]) => unchecked === PENDING).length;
  return { verdicts: Object.fromEntries(pairs), pending };
}
