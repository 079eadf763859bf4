import { sleep } from "../base/async.ts";
import { InkwellError } from "../base/errors.ts";
import { DisposableDatabase, isBusy } from "../base/sqlite-file.ts";

const TIMEOUT_MS = 60_000;

/**
 * A lock between processes: an exclusive transaction on a SQLite file that holds nothing. The
 * system frees it the moment its holder dies, which no lock file can offer.
 */
export class FileLock {
  readonly #db: DisposableDatabase;

  constructor(path: string) {
    this.#db = new DisposableDatabase(path, "PRAGMA journal_mode = MEMORY");
  }

  /** False if its file was deleted or replaced, so that someone else can take the lock too. */
  get isIntact(): boolean {
    return this.#db.isInPlace;
  }

  /** Returns the release function, or undefined if the lock is held. */
  tryAcquire(isExclusive = true): (() => void) | undefined {
    try {
      return this.#db.use((db) => {
        db.exec(isExclusive ? "BEGIN EXCLUSIVE" : "BEGIN; PRAGMA schema_version");
        return () => void (db.isOpen && db.isTransaction && db.exec("ROLLBACK"));
      });
    } catch (error) {
      if (isBusy(error)) return undefined;
      throw error;
    }
  }

  acquire(): Promise<() => void> {
    return waitForLock(() => this.tryAcquire());
  }

  close(): void {
    this.#db.close();
  }
}

export async function waitForLock(tryAcquire: () => (() => void) | undefined): Promise<() => void> {
  for (const deadline = performance.now() + TIMEOUT_MS; performance.now() < deadline; ) {
    const release = tryAcquire();
    if (release) return release;
    await sleep(1 + Math.random() * 4);
  }
  throw new InkwellError(
    "io",
    "Another Inkwell process has held this folder's lock for a minute; end it and try again.",
  );
}
