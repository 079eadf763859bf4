import { join } from "node:path";
import { crc32 } from "node:zlib";
import { attempt } from "../base/errors.ts";
import { sha256 } from "../base/hash.ts";
import { DisposableDatabase, SHARED } from "../base/sqlite-file.ts";
import { isIndexFailure } from "./failures.ts";
import { type Vector, vectorFromBytes, vectorToBytes } from "./vector.ts";

// SQLite's write-ahead log needs shared memory, so it is off where several machines share the folder.
const ACROSS_MACHINES =
  "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = DELETE; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;";
const TABLE = `
  CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, bytes BLOB NOT NULL, crc INTEGER NOT NULL);`;

/** Vectors by the hash of model and text, shared by every process on a folder. A failure of the file counts as a cache miss. */
export class VectorCache {
  /** The id of the model whose vectors are read and written. */
  model: string;
  readonly #db: DisposableDatabase;

  constructor(indexFolder: string, model: string, distributed = false) {
    const setup = (distributed ? ACROSS_MACHINES : SHARED) + TABLE;
    this.#db = new DisposableDatabase(join(indexFolder, "vectors.db"), setup);
    this.model = model;
  }

  get(texts: string[]): (Vector | undefined)[] {
    if (texts.length === 0) return [];
    const found = attempt(() => this.#db.use(() => texts.map((text) => this.#find(text))), isIndexFailure);
    return found ?? texts.map(() => undefined);
  }

  /** On a read-only or full disk this does nothing, and a later process embeds the texts again. */
  put(pairs: [text: string, vector: Vector][]): void {
    const insertAll = () => {
      const insert = this.#db.statement("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)");
      for (const [text, vector] of pairs) {
        const bytes = vectorToBytes(vector);
        insert.run(this.#key(text), bytes, crc32(bytes));
      }
    };
    attempt(() => this.#db.transaction(insertAll), isIndexFailure);
  }

  /** Erases every vector but those of these texts. */
  retain(texts: Iterable<string>): void {
    const live = new Set<string>();
    for (const text of texts) live.add(this.#key(text));
    this.#db.transaction(() => {
      const remove = this.#db.statement("DELETE FROM vectors WHERE key = ?");
      for (const { key } of this.#db.statement("SELECT key FROM vectors").all()) {
        if (!live.has(key as string)) remove.run(key as string);
      }
    });
    this.#db.use((db) => db.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  close(): void {
    this.#db.close();
  }

  #find(text: string): Vector | undefined {
    const row = this.#db.statement("SELECT bytes, crc FROM vectors WHERE key = ?").get(this.#key(text));
    return row?.bytes instanceof Uint8Array && crc32(row.bytes) === row.crc
      ? vectorFromBytes(row.bytes)
      : undefined;
  }

  #key(text: string): string {
    return sha256(`${this.model}\0${text}`).slice(0, 32);
  }
}
