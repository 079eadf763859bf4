import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { poll, Queue, sleep } from "../../base/async.ts";
import { ioError } from "../../base/errors.ts";
import { removePath } from "../../base/held-files.ts";
import { readState } from "../../base/state-file.ts";
import { GitFailure } from "../../git/failure.ts";
import { FileLock } from "../../store/file-lock.ts";

const TIMEOUT_MS = 120_000;
/** How long a git that outlives its Inkwell process gets to remove its own lock file. */
const ORPHAN_MS = 2000;
const LOCK_RETRIES = 5;

/** A lock shared by all processes that use a clone. It cleans up git lock files left by a killed holder. */
export class CloneLock {
  readonly #lock: FileLock;
  readonly #recordPath: string;
  readonly #commandMs: number;
  readonly #queue = new Queue();

  /** `commandMs` is how long after starting a command may still create a lock file. */
  constructor(folder: string, name: string, commandMs: number) {
    this.#lock = new FileLock(join(folder, `${name}.db`));
    this.#recordPath = join(folder, `${name}-running.json`);
    this.#commandMs = commandMs;
  }

  /** `signal` aborts the wait for the lock, not the job. */
  run<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      const release = await this.#acquire(signal);
      try {
        await this.#removeStaleLocks();
        return await job();
      } finally {
        release();
      }
    });
  }

  /** Runs a git command, first recording its lock files so that the next holder can clean up after a kill. */
  async trackLockFiles<T>(lockFiles: string[], command: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      writeFileSync(this.#recordPath, JSON.stringify({ lockFiles }));
      try {
        const result = await command();
        removePath(this.#recordPath, { force: true });
        return result;
      } catch (error) {
        // A killed git has no exit status and may have left its lock files, so keep the record.
        if (!(error instanceof GitFailure) || error.status === null) throw error;
        removePath(this.#recordPath, { force: true });
        // Retry: editors run git all the time, and hold its locks briefly.
        if (attempt === LOCK_RETRIES || !/\.lock'?: File exists/.test(error.stderr)) throw error;
        await sleep(60 * attempt);
      }
    }
  }

  async close(): Promise<void> {
    await this.#queue.idle();
    this.#lock.close();
  }

  async #acquire(signal: AbortSignal): Promise<() => void> {
    const release = await poll(TIMEOUT_MS, 15, () => this.#lock.tryAcquire() ?? signal.throwIfAborted());
    if (release) return release;
    throw ioError("Another Inkwell process is still syncing this clone; try again later.");
  }

  /** Removes only lock files created while the recorded command ran; any other belongs to the user. */
  async #removeStaleLocks(): Promise<void> {
    const started = timeOf(this.#recordPath);
    if (started === undefined) return;
    for (const path of readState<{ lockFiles: string[] }>(this.#recordPath).lockFiles ?? []) {
      const made = path.endsWith(".lock") ? timeOf(path) : undefined;
      if (made === undefined || made < started || made > started + this.#commandMs) continue;
      await sleep(Math.min(Math.max(made + ORPHAN_MS - Date.now(), 0), ORPHAN_MS));
      if (timeOf(path) === made) removePath(path, { force: true });
    }
    removePath(this.#recordPath, { force: true });
  }
}

const timeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
