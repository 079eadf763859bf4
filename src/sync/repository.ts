import { join } from "node:path";
import { later } from "../base/async.ts";
import { IO_FAILURE, ignoring, toFailure } from "../base/errors.ts";
import { InFlight } from "../base/in-flight.ts";
import { readState, writeState } from "../base/state-file.ts";
import { isoSecond } from "../base/time.ts";
import { GitFailure, withoutCredentials } from "../git/failure.ts";
import type { EntryChange } from "../knowledge/files/index.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { Root } from "../store/root.ts";
import { commitEntries } from "./commit.ts";
import { type Direction, exchange, type Tally } from "./exchange.ts";
import type { ExitPush } from "./exit-push.ts";
import { Clone } from "./git/clone.ts";
import type { Location } from "./locations.ts";
import { hasUnpushed } from "./outgoing.ts";
import type { SharedFolder } from "./shared-folder.ts";

/** The result of recent syncs, saved so that `doctor` can report it from any process. */
export interface Outcome {
  succeeded: string;
  failure: string;
  /** The failure was in a push, so a successful pull does not clear it. */
  inPush: boolean;
}

/** Writes this close together share a commit. */
const DEBOUNCE_MS = 400;
const LONGEST_WAIT_MS = 3000;
/** How long an exit waits for the clone's lock and for the remote. */
const EXIT_TIMEOUT_MS = 5000;

export const outcomePath = (clone: Clone) => join(clone.stateFolder, "outcome.json");

/** One shared repository of an open store. It schedules commits and runs one sync at a time. */
export class Repository {
  readonly location: Location;
  readonly #knowledge: Knowledge;
  readonly #exitPush: ExitPush;
  readonly #opened = Date.now();
  readonly #closing = new AbortController();
  readonly #work = new InFlight();
  #shared: Promise<SharedFolder> | undefined;
  #pendingCommit: { timer: NodeJS.Timeout; since: number } | undefined;
  #needsCommit = false;
  #changes = 0;
  #lastLogged: string | undefined;
  #held: string[] = [];

  constructor(location: Location, knowledge: Knowledge, exitPush: ExitPush) {
    this.location = location;
    this.#exitPush = exitPush;
    this.#knowledge = knowledge;
  }

  /** Opens the clone on first use. A failure is not cached. */
  async shared(): Promise<SharedFolder> {
    const { name, path, remote } = this.location;
    // Git, and the clone's locks, would make a new one on the mount point.
    this.#knowledge.refuseIfAway(Root.named(name));
    this.#shared ??= Clone.open(path, remote).then(
      (clone) => ({ name, clone, knowledge: this.#knowledge }),
      (error) => {
        this.#shared = undefined;
        throw error;
      },
    );
    return this.#shared;
  }

  /** Call it when an entry has changed. A server commits shortly after; a single command, on close. */
  changed({ after }: EntryChange): void {
    this.#needsCommit = true;
    this.#changes++;
    // Reading the folder at the start counts as a change too.
    if (!after || after.modified >= this.#opened) this.#exitPush.arm(this.location.name);
    if (!this.#knowledge.options.longLived || this.#closing.signal.aborted) return;
    if (this.#pendingCommit && performance.now() - this.#pendingCommit.since < LONGEST_WAIT_MS)
      this.#pendingCommit.timer.refresh();
    this.#pendingCommit ??= {
      since: performance.now(),
      timer: later(DEBOUNCE_MS, () => this.#work.track(this.#commit(this.#closing.signal))),
    };
  }

  /** Syncs once, adding to `tally`. Returns warnings about what was held back. */
  exchange(direction: Direction, tally: Tally): Promise<string[]> {
    return this.#work.track(this.#exchange(direction, tally, this.#closing.signal));
  }

  /** Logs a background failure. Repeats are dropped, so that a day offline is one line. */
  report(error: unknown): void {
    const cause = failureText(error);
    if (cause === this.#lastLogged || error === this.#closing.signal.reason) return;
    this.#lastLogged = cause;
    this.#knowledge.options.log("warn", `Sync with ${this.location.name} is held up`, { cause });
  }

  /** Aborts network operations, and commits any pending changes. A server pushes them too. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#pendingCommit?.timer);
    await this.#work.idle();
    const deadline = AbortSignal.timeout(EXIT_TIMEOUT_MS);
    if (this.#needsCommit) await this.#commit(deadline);
    if (this.#knowledge.options.longLived && this.#shared) await this.#pushLast(deadline);
    await (await this.#shared?.catch(ignoring(IO_FAILURE)))?.clone.close();
  }

  /** If the remote is too slow for the `deadline`, the push is left to `ExitPush`. */
  async #pushLast(deadline: AbortSignal): Promise<void> {
    try {
      if (await hasUnpushed((await this.shared()).clone)) {
        this.#exitPush.arm(this.location.name);
        await this.#exchange("push", { pulled: 0, pushed: 0, conflicts: 0 }, deadline);
      }
    } catch (error) {
      if (!deadline.aborted) this.report(error);
    }
    if (!deadline.aborted) this.#exitPush.disarm(this.location.name);
  }

  async #commit(signal: AbortSignal): Promise<void> {
    this.#pendingCommit = undefined;
    this.#needsCommit = false;
    try {
      const shared = await this.shared();
      this.reportHeld((await shared.clone.localLock.run(signal, () => commitEntries(shared))).held);
    } catch (error) {
      this.#needsCommit = true;
      if (error !== signal.reason) this.report(error);
    }
  }

  /** Logs each warning once, for the syncs that have no caller to tell. */
  reportHeld(warnings: string[]): void {
    const { log, longLived } = this.#knowledge.options;
    for (const warning of longLived ? warnings : []) if (!this.#held.includes(warning)) log("warn", warning);
    this.#held = warnings;
  }

  async #exchange(direction: Direction, tally: Tally, signal: AbortSignal): Promise<string[]> {
    const shared = await this.shared();
    const path = outcomePath(shared.clone);
    return shared.clone.networkLock.run(signal, async () => {
      const last = readState<Outcome>(path);
      const changes = this.#changes;
      try {
        const held = await exchange({ shared, remote: this.location.remote, direction, signal, tally });
        const stillStands = direction === "pull" && last.inPush;
        writeState(path, { ...(stillStands && last), succeeded: isoSecond() });
        this.#lastLogged = undefined;
        if (direction !== "pull" && changes === this.#changes) this.#exitPush.disarm(this.location.name);
        return held;
      } catch (error) {
        const inPush = error instanceof GitFailure && error.command === "push";
        if (!signal.aborted) writeState(path, { ...last, failure: failureText(error), inPush });
        throw error;
      }
    });
  }
}

export const failureText = (error: unknown) => withoutCredentials(toFailure(error).error);
