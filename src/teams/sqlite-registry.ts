import { closeSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { IO_FAILURE, ioError, isError, messageOf } from "../base/errors.ts";
import type { NewTeam, TeamChange, TeamRecord, TeamRegistry } from "./registry.ts";

// `teams` is the earlier Python server's table, unchanged, so that either server can open the file.
const SETUP = `
  PRAGMA busy_timeout = 10000;
  PRAGMA fullfsync = ON;
  CREATE TABLE IF NOT EXISTS teams (
    name TEXT PRIMARY KEY, folder TEXT NOT NULL UNIQUE, key_hash TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL, revoked_at TEXT
  );
  CREATE TABLE IF NOT EXISTS read_only_keys (team TEXT PRIMARY KEY, key_hash TEXT NOT NULL UNIQUE);`;

const SELECT = `
  SELECT name, folder, teams.key_hash, extra.key_hash AS read_only_key_hash, created_at, revoked_at
  FROM teams LEFT JOIN read_only_keys AS extra ON team = name`;

/** The teams in `admin.db`. Unlike the other SQLite files it cannot be rebuilt, so damage is only reported. */
export class SqliteRegistry implements TeamRegistry {
  readonly #path: string;
  #db: DatabaseSync | undefined;
  #inode: number | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  async all(): Promise<TeamRecord[]> {
    return this.#select("ORDER BY name");
  }

  async named(name: string): Promise<TeamRecord | undefined> {
    return this.#select("WHERE name = ?", name)[0];
  }

  async withKeyHash(hash: string): Promise<TeamRecord | undefined> {
    return (
      this.#select("WHERE teams.key_hash = ?", hash)[0] ?? this.#select("WHERE extra.key_hash = ?", hash)[0]
    );
  }

  async insert({ name, folder, key_hash, created_at }: NewTeam) {
    const sql = "INSERT OR IGNORE INTO teams (name, folder, key_hash, created_at) VALUES (?, ?, ?, ?)";
    return this.#use((db) => db.prepare(sql).run(name, folder, key_hash, created_at).changes > 0);
  }

  async update(name: string, { read_only_key_hash: readOnly, ...columns }: TeamChange): Promise<void> {
    this.#use((db) => {
      db.exec("BEGIN IMMEDIATE");
      for (const [column, value] of Object.entries(columns))
        db.prepare(`UPDATE teams SET ${column} = ? WHERE name = ?`).run(value, name);
      if (readOnly !== undefined) db.prepare("DELETE FROM read_only_keys WHERE team = ?").run(name);
      if (readOnly) db.prepare("INSERT INTO read_only_keys VALUES (?, ?)").run(name, readOnly);
      db.exec("COMMIT");
    });
  }

  async close(): Promise<void> {
    this.#disconnect();
  }

  #select(rest: string, ...values: string[]): TeamRecord[] {
    if (!statSync(this.#path, { throwIfNoEntry: false })) return [];
    return this.#use((db) => db.prepare(`${SELECT} ${rest}`).all(...values) as unknown as TeamRecord[]);
  }

  #use<T>(job: (db: DatabaseSync) => T): T {
    try {
      return job(this.#connect());
    } catch (error) {
      // Closing also rolls back.
      this.#disconnect();
      if (!isError(error, IO_FAILURE)) throw error;
      throw ioError(
        `admin.db could not be used (${messageOf(error)}); check its permissions, or restore it from a backup.`,
      );
    }
  }

  /** Reopens the database if its file was replaced, for example from a backup. */
  #connect(): DatabaseSync {
    if (this.#db && statSync(this.#path, { throwIfNoEntry: false })?.ino === this.#inode) return this.#db;
    this.#disconnect();
    mkdirSync(dirname(this.#path), { recursive: true });
    closeSync(openSync(this.#path, "a", 0o600));
    this.#inode = statSync(this.#path).ino;
    this.#db = new DatabaseSync(this.#path);
    this.#db.exec(SETUP);
    return this.#db;
  }

  #disconnect(): void {
    this.#db?.close();
    this.#db = undefined;
  }
}
