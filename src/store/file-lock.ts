import type { DatabaseSync } from "node:sqlite";
import { poll } from "../base/async.ts";
import { attempt, ioError } from "../base/errors.ts";
import { DisposableDatabase, isBusy } from "../base/sqlite-file.ts";

const TIMEOUT_MS = 60_000;

/**
 * A lock between processes: an exclusive transaction on a SQLite file that holds nothing. The
 * system frees it the moment its holder dies, which no lock file can offer.
 */
export class FileLock {
  readonly #db: DisposableDatabase;

  constructor(path: string, beforeOpen?: () => void) {
    this.#db = new DisposableDatabase(path, "PRAGMA journal_mode = MEMORY", beforeOpen);
  }

  /** False if its file was deleted or replaced, so that someone else can take the lock too. */
  get isIntact(): boolean {
    return this.#db.isInPlace;
  }

  /** Returns the release function, or undefined if the lock is held. */
  tryAcquire(isExclusive = true): (() => void) | undefined {
    const take = (db: DatabaseSync) => {
      db.exec(isExclusive ? "BEGIN EXCLUSIVE" : "BEGIN; PRAGMA schema_version");
      return () => void (db.isOpen && db.isTransaction && db.exec("ROLLBACK"));
    };
    return attempt(() => this.#db.use(take), isBusy);
  }

  acquire(): Promise<() => void> {
    return waitForLock(() => this.tryAcquire());
  }

  close(): void {
    this.#db.close();
  }
}

/** `pauseMs` is the longest pause between two tries. */
export async function waitForLock<T>(
  tryAcquire: () => T | undefined | Promise<T | undefined>,
  pauseMs = 5,
): Promise<T> {
  const lock = await poll(TIMEOUT_MS, pauseMs, tryAcquire);
  if (lock) return lock;
  throw ioError("Another Inkwell process has held this store's lock for a minute; end it and try again.");
}
