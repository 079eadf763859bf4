import { join } from "node:path";
import { Queue } from "../base/async.ts";
import { DisposableDatabase, SHARED } from "../base/sqlite-file.ts";
import { FileLock } from "./file-lock.ts";
import type { FeedPage, Ledger, RecallCount, UsageEvent } from "./ledger.ts";

const FEED_ROWS = 20_000;
const USAGE_ROWS = 200_000;

// A new epoch invalidates every feed cursor.
const NEW_EPOCH = "lower(hex(randomblob(8)))";
const SETUP = `${SHARED}
  CREATE TABLE IF NOT EXISTS feed (seq INTEGER PRIMARY KEY, key TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS usage (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, event TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS recalls (id TEXT PRIMARY KEY, count INTEGER NOT NULL, last INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS epoch AS SELECT ${NEW_EPOCH} AS name;`;

/** The ledger of one machine, in `state/`. */
export class SqliteLedger implements Ledger {
  readonly #folder: string;
  readonly #beforeOpen: (() => void) | undefined;
  readonly #db: DisposableDatabase;
  readonly #lock: FileLock;
  readonly #queue = new Queue();

  constructor(stateFolder: string, beforeOpen?: () => void) {
    this.#beforeOpen = beforeOpen;
    this.#folder = stateFolder;
    this.#db = new DisposableDatabase(join(stateFolder, "ledger.db"), SETUP, beforeOpen);
    this.#lock = new FileLock(join(stateFolder, "write.lock"), beforeOpen);
  }

  withLock<T>(job: () => Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      const release = await this.#lock.acquire();
      try {
        return await job();
      } finally {
        release();
      }
    });
  }

  hasLostLock(): boolean {
    return !this.#lock.isIntact;
  }

  async tryLease(name: string): Promise<(() => Promise<void>) | undefined> {
    const lock = new FileLock(join(this.#folder, `${name}.lock`), this.#beforeOpen);
    if (lock.tryAcquire()) return async () => lock.close();
    lock.close();
    return undefined;
  }

  async announce(key: string): Promise<void> {
    this.#db.use(() => {
      const seq = Number(this.#db.statement("INSERT INTO feed (key) VALUES (?)").run(key).lastInsertRowid);
      if (seq % 1000 === 0) this.#db.statement("DELETE FROM feed WHERE seq <= ?").run(seq - FEED_ROWS);
    });
  }

  async changesSince(cursor: string | undefined): Promise<FeedPage> {
    return this.#db.use(() => {
      const head = this.#db
        .statement("SELECT name, seq, key FROM epoch LEFT JOIN feed ON seq = (SELECT max(seq) FROM feed)")
        .get() as { name: string; seq: number | null; key: string | null };
      const page = { cursor: `${head.name}:${head.seq ?? 0}`, last: head.key ?? undefined };
      if (page.cursor === cursor) return { ...page, keys: [] };
      const [epoch, from] = cursor?.split(":") ?? [];
      if (epoch !== head.name) return page;
      const rows = this.#db
        .statement("SELECT key FROM feed WHERE seq > ? AND seq <= ?")
        .all(Number(from), head.seq);
      const complete = rows.length === Number(head.seq) - Number(from);
      return complete ? { ...page, keys: [...new Set(rows.map((row) => row.key as string))] } : page;
    });
  }

  async recordUsage(events: UsageEvent[]): Promise<void> {
    this.#db.transaction(() => {
      const count = this.#db.statement(
        "INSERT INTO recalls VALUES (?, 1, ?) ON CONFLICT DO UPDATE SET count = count + 1, last = excluded.last",
      );
      for (const event of events) {
        this.#db
          .statement("INSERT INTO usage (at, event) VALUES (?, ?)")
          .run(event.at, JSON.stringify(event));
        if (event.kind === "recall") for (const id of event.ids) count.run(id, event.at);
      }
      this.#db.statement("DELETE FROM usage WHERE seq <= (SELECT max(seq) FROM usage) - ?").run(USAGE_ROWS);
    });
  }

  async usageSince(time: number): Promise<UsageEvent[]> {
    const rows = this.#db.use(() =>
      this.#db.statement("SELECT event FROM usage WHERE at >= ? ORDER BY seq").all(time),
    );
    return rows.map((row) => JSON.parse(row.event as string));
  }

  async recallCounts(ids?: string[]): Promise<Map<string, RecallCount>> {
    const rows = this.#db.use(() =>
      ids
        ? this.#db
            .statement("SELECT * FROM recalls WHERE id IN (SELECT value FROM json_each(?))")
            .all(JSON.stringify(ids))
        : this.#db.statement("SELECT * FROM recalls").all(),
    );
    return new Map(
      rows.map((row) => [row.id as string, { count: Number(row.count), last: Number(row.last) }]),
    );
  }

  async erase(id: string, isRevealing?: (query: string) => boolean): Promise<void> {
    this.#db.transaction(() => {
      const searches = this.#db.statement(
        "SELECT seq, event ->> 'query' AS query FROM usage WHERE query IS NOT NULL",
      );
      for (const { seq, query } of searches.all()) {
        if (isRevealing?.(String(query)))
          this.#db.statement("DELETE FROM usage WHERE seq = ?").run(Number(seq));
      }
      this.#db.statement("DELETE FROM usage WHERE instr(event, ?)").run(JSON.stringify(id));
      this.#db.statement("DELETE FROM recalls WHERE id = ?").run(id);
      // The feed is cleared too, since file names contain titles.
      this.#db.statement("DELETE FROM feed").run();
      this.#db.statement(`UPDATE epoch SET name = ${NEW_EPOCH}`).run();
    });
    this.#db.use((db) => db.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  async close(): Promise<void> {
    await this.#queue.idle();
    this.#lock.close();
    this.#db.close();
  }
}
