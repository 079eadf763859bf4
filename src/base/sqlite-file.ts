import { mkdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { messageOf } from "./errors.ts";

export const isBusy = (error: unknown) => /database is (locked|busy)/i.test(messageOf(error));
const isCorrupt = (error: unknown) =>
  /malformed|not a database|no such (table|column)/i.test(messageOf(error));

/**
 * A SQLite file that holds nothing irreplaceable. It opens on first use, and starts afresh when it
 * is corrupt or someone has deleted it.
 */
export class DisposableDatabase {
  readonly #path: string;
  readonly #setup: string;
  readonly #statements = new Map<string, StatementSync>();
  #db: DatabaseSync | undefined;
  #inode: number | undefined;

  constructor(path: string, setup: string) {
    this.#path = path;
    this.#setup = setup;
  }

  use<T>(job: (db: DatabaseSync) => T): T {
    try {
      return job(this.#open());
    } catch (error) {
      if (!isCorrupt(error)) throw error;
      this.close();
      for (const suffix of ["", "-wal", "-shm"]) rmSync(this.#path + suffix, { force: true });
      return job(this.#open());
    }
  }

  transaction<T>(job: () => T): T {
    return this.use((db) => {
      db.exec("BEGIN IMMEDIATE");
      try {
        const result = job();
        db.exec("COMMIT");
        return result;
      } catch (error) {
        if (db.isTransaction) db.exec("ROLLBACK");
        throw error;
      }
    });
  }

  /** A prepared statement; call it inside `use` or `transaction`. */
  statement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? (this.#db ?? this.#open()).prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  close(): void {
    this.#statements.clear();
    this.#db?.close();
    this.#db = undefined;
  }

  #open(): DatabaseSync {
    const inode = statSync(this.#path, { throwIfNoEntry: false })?.ino;
    if (this.#db && inode === this.#inode) return this.#db;
    this.close();
    mkdirSync(dirname(this.#path), { recursive: true });
    const db = new DatabaseSync(this.#path);
    try {
      this.#prepare(db);
    } catch (error) {
      db.close();
      throw error;
    }
    this.#inode = statSync(this.#path).ino;
    this.#db = db;
    return db;
  }

  // The switch to WAL ignores the busy timeout, so processes that start together have to retry.
  #prepare(db: DatabaseSync): void {
    for (const deadline = Date.now() + 10_000; ; ) {
      try {
        db.exec(this.#setup);
        return;
      } catch (error) {
        if (!isBusy(error) || !this.#setup.includes(SHARED) || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
      }
    }
  }
}

/** Opens a database for many processes at once. Deleted rows are zeroed, so that a purge is one. */
export const SHARED =
  "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;";
