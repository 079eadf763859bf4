import { accessSync, constants, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { InkwellError, messageOf, systemCode } from "./errors.ts";
import { removePath } from "./held-files.ts";
import { keepPrivate, makePrivateFolder } from "./private-files.ts";

/** Thrown by a job that finds the contents wrong, so that the database is deleted and made again. */
export class Damaged extends InkwellError {
  constructor(file: string) {
    super("io", `${file} is damaged; delete it.`);
  }
}

export const isBusy = (error: unknown) => /database is (locked|busy)/i.test(messageOf(error));
const isCorrupt = (error: unknown) =>
  error instanceof Damaged ||
  /malformed|not a database|no such (table|column)|has no column|file format/i.test(messageOf(error));
const isDiskTrouble = (error: unknown) =>
  systemCode(error) === "ENOENT" ||
  /disk I\/O|disk is full|unable to open|readonly database|locking protocol/i.test(messageOf(error));

const ATTEMPTS = 4;
const SHM_BYTES = 32_768;
const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/**
 * A SQLite file that holds nothing irreplaceable. It opens on first use, and starts afresh when it
 * is corrupt or someone has deleted it.
 */
export class DisposableDatabase {
  readonly #path: string;
  readonly #setup: string;
  readonly #beforeOpen: (() => void) | undefined;
  readonly #isShared: boolean;
  readonly #statements = new Map<string, StatementSync>();
  #db: DatabaseSync | undefined;
  #inode: number | undefined;
  #shmInode: number | undefined;

  /** `beforeOpen` runs each time that the file and its folder may have to be made, and throws to prevent that. */
  constructor(path: string, setup: string, beforeOpen?: () => void) {
    this.#beforeOpen = beforeOpen;
    this.#path = path;
    this.#setup = setup;
    this.#isShared = setup.includes(SHARED);
  }

  /** False once the open file is no longer the one that other processes would open. */
  get isInPlace(): boolean {
    return this.#db !== undefined && statOf(this.#path)?.ino === this.#inode;
  }

  /** `job` may run again, on an empty database. */
  use<T>(job: (db: DatabaseSync) => T): T {
    for (let attempt = 1; ; attempt++) {
      try {
        return job(this.#open());
      } catch (error) {
        if (!isCorrupt(error) && !isDiskTrouble(error)) throw error;
        if (isCorrupt(error)) this.#discard();
        else this.close();
        const cause = this.#systemCause(error);
        if (cause || attempt === ATTEMPTS) throw cause ?? error;
        // A truncated file can give I/O errors forever, so the last attempt starts afresh.
        if (attempt === ATTEMPTS - 1) this.#discard();
      }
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
    // Closing would access the broken `-shm` mapping, unless the database is deleted first.
    if (this.#db && this.#isShmBroken()) this.#removeFiles();
    this.#statements.clear();
    this.#db?.close();
    this.#db = undefined;
  }

  #open(): DatabaseSync {
    if (this.#db && this.isInPlace && !this.#isShmBroken()) return this.#db;
    this.close();
    this.#beforeOpen?.();
    makePrivateFolder(dirname(this.#path));
    // A database truncated while others have it open cannot be set up again: their locks prevent it.
    if (this.#isShared && statOf(`${this.#path}-shm`)) {
      const file = statOf(this.#path);
      this.#inode = file?.ino;
      if (file?.size === 0) this.#removeFiles();
    }
    const before = statOf(this.#path)?.ino;
    const db = new DatabaseSync(this.#path);
    // SQLite gives its journal files the mode of this one.
    keepPrivate(this.#path);
    this.#inode = statOf(this.#path)?.ino;
    try {
      // The inode is that of the opened file only if it was the same before and after opening.
      if (before !== undefined && before === this.#inode) {
        this.#prepare(db);
        this.#shmInode = this.#isShared ? statOf(`${this.#path}-shm`)?.ino : undefined;
        this.#db = db;
      }
    } finally {
      if (!this.#db) db.close();
    }
    return this.#db ?? this.#open();
  }

  /** Whether `-shm` was replaced (which corrupts the database) or truncated (which crashes the process). */
  #isShmBroken(): boolean {
    if (this.#shmInode === undefined) return false;
    const memory = statOf(`${this.#path}-shm`);
    return memory?.ino !== this.#shmInode || memory.size < SHM_BYTES;
  }

  #discard(): void {
    // Windows cannot delete a database that is open.
    if (process.platform === "win32") this.close();
    this.#removeFiles();
    this.close();
  }

  #removeFiles(): void {
    // Another process may have replaced them already.
    if (statOf(this.#path)?.ino !== this.#inode) return;
    for (const suffix of ["-wal", "-shm", ""]) removePath(this.#path + suffix, { force: true });
  }

  /** SQLite's messages do not tell a full or read-only disk from any other failure. */
  #systemCause(error: unknown): unknown {
    try {
      accessSync(dirname(this.#path), constants.W_OK);
      accessSync(this.#path, constants.W_OK);
    } catch (cause) {
      if (systemCode(cause) !== "ENOENT") return cause;
    }
    const folder = dirname(this.#path);
    const isFull =
      /disk is full/.test(messageOf(error)) || (statOf(folder) && statfsSync(folder).bavail === 0);
    return isFull ? Object.assign(new Error(`no space for ${this.#path}`), { code: "ENOSPC" }) : undefined;
  }

  // The switch to WAL ignores the busy timeout, so processes that start together have to retry.
  #prepare(db: DatabaseSync): void {
    for (const deadline = Date.now() + 10_000; ; ) {
      try {
        db.exec(this.#setup);
        return;
      } catch (error) {
        if (!isBusy(error) || !this.#isShared || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
      }
    }
  }
}

/** Pragmas for use by many processes. Deleted rows are zeroed, so that a purge leaves no trace. */
export const SHARED =
  "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;";
