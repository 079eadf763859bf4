import { randomUUID } from "node:crypto";
import type { DatabaseSync, StatementSync } from "node:sqlite";
import { messageOf } from "../../base/errors.ts";
import { Damaged, DisposableDatabase, SHARED } from "../../base/sqlite-file.ts";
import { indexLost } from "../failures.ts";

/** Tells these tables from those of any other version, and from the Python server's. */
const LAYOUT = 0x696e6b01;

// `entries` and `entries_fts` are documented; neither may need an SQLite newer than people have.
const TABLES = `
  CREATE TABLE entries (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, path TEXT NOT NULL, title TEXT NOT NULL,
    type TEXT NOT NULL, tags TEXT NOT NULL, text TEXT NOT NULL
  );
  CREATE VIRTUAL TABLE entries_fts USING fts5(
    id UNINDEXED, title, tags, text,
    content = entries, content_rowid = number, tokenize = 'porter unicode61 remove_diacritics 2'
  );
  CREATE TABLE held (
    number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, version TEXT NOT NULL,
    length INTEGER NOT NULL, embedded INTEGER NOT NULL DEFAULT 0
  );
  CREATE VIRTUAL TABLE terms USING fts5(line, tokenize = "ascii tokenchars '_'");
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab(terms, row);
  CREATE TABLE vectors (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER NOT NULL UNIQUE,
    count INTEGER NOT NULL, bytes BLOB NOT NULL, crc INTEGER NOT NULL
  );
  CREATE TABLE summary (format TEXT NOT NULL, epoch TEXT NOT NULL, entries INTEGER NOT NULL, length INTEGER NOT NULL);
  PRAGMA user_version = ${LAYOUT};`;

const EMPTY = `
  INSERT INTO entries_fts (entries_fts) VALUES ('delete-all');
  DELETE FROM entries; DELETE FROM held; DELETE FROM terms; DELETE FROM vectors; DELETE FROM summary;`;

export interface Summary {
  format: string;
  /** New whenever the index is emptied. */
  epoch: string;
  entries: number;
  /** The number of terms in all entries. */
  length: number;
}

export const damaged = () => new Damaged("index/inkwell.db");

/** `index/inkwell.db`. Any process may empty or delete it, so each transaction checks that it is still the same index. */
export class IndexFile {
  readonly #db: DisposableDatabase;
  #epoch: string | undefined;

  constructor(path: string) {
    this.#db = new DisposableDatabase(path, SHARED);
  }

  /** Makes it an index of this format, emptying one of another, and runs `job` on it. */
  adopt<T>(format: string, job: () => T): T {
    return this.#transaction("BEGIN IMMEDIATE", (db) => {
      if (!this.#hasTables()) {
        if (this.sql("SELECT 1 FROM sqlite_schema").get()) throw damaged();
        db.exec(TABLES);
      }
      if (this.#summary()?.format !== format) {
        db.exec(EMPTY);
        this.sql("INSERT INTO summary VALUES (?, ?, 0, 0)").run(format, randomUUID());
      }
      this.#epoch = this.#summary()?.epoch;
      return job();
    });
  }

  /** Undefined if the index has been replaced since `adopt`. */
  summary(): Summary | undefined {
    return this.#transaction("BEGIN", () => this.#ownSummary());
  }

  read<T>(job: (summary: Summary) => T): T {
    return this.#transaction("BEGIN", () => {
      const summary = this.#ownSummary();
      if (!summary) throw indexLost();
      return job(summary);
    });
  }

  /** Does nothing to an index that was lost: the engine sends everything again when it finds out. */
  write(job: () => void): void {
    this.#transaction("BEGIN IMMEDIATE", () => this.#ownSummary() && job());
  }

  /** Moves the write-ahead log into the file, and empties it. False if a reader was in the way. */
  checkpoint(): boolean {
    return this.#db.use(() => this.sql("PRAGMA wal_checkpoint(TRUNCATE)").get()?.busy === 0);
  }

  /** Call it only inside a transaction's job. */
  sql(text: string): StatementSync {
    return this.#db.statement(text);
  }

  close(): void {
    this.#db.close();
  }

  #hasTables(): boolean {
    return this.sql("PRAGMA user_version").get()?.user_version === LAYOUT;
  }

  #summary(): Summary | undefined {
    return this.sql("SELECT * FROM summary").get() as Summary | undefined;
  }

  #ownSummary(): Summary | undefined {
    const summary = this.#hasTables() ? this.#summary() : undefined;
    return summary?.epoch === this.#epoch ? summary : undefined;
  }

  #transaction<T>(begin: string, job: (db: DatabaseSync) => T): T {
    return this.#db.use((db) => {
      db.exec(begin);
      try {
        const result = job(db);
        db.exec("COMMIT");
        return result;
      } catch (error) {
        if (db.isTransaction) db.exec("ROLLBACK");
        // FTS5 reports corruption with its own messages, and only corruption can break a constraint here.
        throw /corrupt|vtable constructor|constraint failed/i.test(messageOf(error)) ? damaged() : error;
      }
    });
  }
}
