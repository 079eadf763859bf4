import { Queue, sleep } from "../base/async.ts";
import { ignoring, ioError } from "../base/errors.ts";
import type { Postgres } from "../base/postgres.ts";
import { type HeldLock, TRUSTED_MS } from "../base/postgres-locks.ts";
import { waitForLock } from "./file-lock.ts";
import type { FeedPage, Ledger, RecallCount, UsageEvent } from "./ledger.ts";

const FEED_ROWS = 20_000;
const USAGE_ROWS = 200_000;
const TRIM_USAGE_EVERY = 1000;

// `seq` is a counter in the store's row, which stays locked until the commit. Unlike a Postgres sequence, it
// has no gaps and its values become visible in order.
const ANNOUNCE = `
  WITH head AS (
    UPDATE inkwell.stores SET seq = seq + 1, last_key = $2, unsettled = unsettled OR $3 WHERE id = $1 RETURNING seq
  ), trimmed AS (
    DELETE FROM inkwell.feed WHERE store = $1 AND seq = (SELECT seq FROM head) - ${FEED_ROWS}
  )
  INSERT INTO inkwell.feed VALUES ($1, (SELECT seq FROM head), $2)`;

// The epoch includes the server's start time: a database restored from a backup reuses `seq` values.
const CHANGES = `
  SELECT epoch || '@' || extract(epoch FROM pg_postmaster_start_time()) AS epoch, seq, last_key, unsettled,
    array(SELECT key FROM inkwell.feed WHERE store = $1 AND feed.seq > $2) AS keys
  FROM inkwell.stores WHERE id = $1`;

type Head = { epoch: string; seq: string; last_key: string | null; unsettled: boolean; keys: string[] };

interface Options {
  database: Postgres;
  store: string;
  /** Throws if the folder is no longer this store. */
  verify?(): void;
  onClose?(): Promise<void>;
}

/**
 * The ledger for several machines. `unsettled` is a dirty flag: a lock holder's first announcement sets it and
 * a clean release clears it, so the next holder can detect a crash or a lost connection.
 */
export class PostgresLedger implements Ledger {
  readonly #options: Options;
  readonly #queue = new Queue();
  #held: { lock: HeldLock; hasAnnounced: boolean } | undefined;
  #untrimmed = TRIM_USAGE_EVERY;

  constructor(options: Options) {
    this.#options = options;
  }

  withLock<T>(job: () => Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      const { database, store, verify } = this.#options;
      const lock = await waitForLock(() => database.locks.tryAcquire(`${store} write`), 12);
      const held = { lock, hasAnnounced: false };
      try {
        verify?.();
        await this.#awaitStaleHolder(held.lock);
        this.#held = held;
        return await job();
      } finally {
        this.#held = undefined;
        if (held.hasAnnounced)
          await held.lock
            .query("UPDATE inkwell.stores SET unsettled = false WHERE id = $1", [store])
            .catch(ignoring("io"));
        await held.lock.release();
      }
    });
  }

  hasLostLock(): boolean {
    return !this.#held?.lock.isTrusted;
  }

  async tryLease(name: string): Promise<(() => Promise<void>) | undefined> {
    const { database, store } = this.#options;
    return (await database.locks.tryAcquire(`${store} lease ${name}`))?.release;
  }

  async announce(key: string): Promise<void> {
    const held = this.#held;
    if (held) held.hasAnnounced = true;
    await (held?.lock ?? this.#options.database).query(ANNOUNCE, [this.#options.store, key, Boolean(held)]);
  }

  async changesSince(cursor: string | undefined): Promise<FeedPage> {
    const [epoch, from = Number.MAX_SAFE_INTEGER] = cursor?.split(":") ?? [];
    const [head] = (await this.#query<Head>(CHANGES, from).catch(ignoring("io"))) ?? [];
    // While Postgres is down only the folder can tell what changed.
    if (!head) return { cursor: "unknown" };
    const page = { cursor: `${head.epoch}:${head.seq}`, last: head.last_key ?? undefined };
    if (epoch !== head.epoch || head.keys.length !== Number(head.seq) - Number(from)) return page;
    // A disconnected writer can finish its write but not announce it, so its key is read again.
    const doubtful = head.unsettled && page.last ? [page.last] : [];
    return { ...page, keys: [...new Set([...head.keys, ...doubtful])] };
  }

  async recordUsage(events: UsageEvent[]): Promise<void> {
    const recalls = events.flatMap(({ kind, ids, at }) =>
      kind === "recall" ? ids.map((id) => ({ id, at })) : [],
    );
    await this.#query(
      `WITH logged AS (INSERT INTO inkwell.usage (store, at, event) SELECT $1, * FROM unnest($2::float8[], $3::text[]))
      INSERT INTO inkwell.recalls AS old
        SELECT $1, id, count(*), max(at) FROM unnest($4::text[], $5::float8[]) AS recall (id, at) GROUP BY id ORDER BY id
      ON CONFLICT (store, id) DO UPDATE SET count = old.count + excluded.count, last = greatest(old.last, excluded.last)`,
      events.map(({ at }) => at),
      events.map((event) => JSON.stringify(event)),
      recalls.map(({ id }) => quoted(id)),
      recalls.map(({ at }) => at),
    );
    this.#untrimmed += events.length;
    if (this.#untrimmed < TRIM_USAGE_EVERY) return;
    this.#untrimmed = 0;
    await this.#query(`
      DELETE FROM inkwell.usage WHERE store = $1
        AND seq <= (SELECT seq FROM inkwell.usage WHERE store = $1 ORDER BY seq DESC OFFSET ${USAGE_ROWS} LIMIT 1)`);
  }

  async usageSince(time: number): Promise<UsageEvent[]> {
    const sql = "SELECT event FROM inkwell.usage WHERE store = $1 AND at >= $2 ORDER BY at, seq";
    return (await this.#query<{ event: string }>(sql, time)).map(({ event }) => JSON.parse(event));
  }

  async recallCounts(ids?: string[]): Promise<Map<string, RecallCount>> {
    const rows = await this.#query<RecallCount & { id: string }>(
      "SELECT id, count, last FROM inkwell.recalls WHERE store = $1 AND ($2::text[] IS NULL OR id = ANY($2))",
      ids?.map(quoted),
    );
    return new Map(rows.map(({ id, ...counted }) => [JSON.parse(id), counted]));
  }

  async erase(id: string, isRevealing?: (query: string) => boolean): Promise<void> {
    const rows = await this.#query<{ seq: string; event: string }>(
      "SELECT seq, event FROM inkwell.usage WHERE store = $1",
    );
    const revealing = rows.filter(({ event }) => {
      const { query } = JSON.parse(event) as UsageEvent;
      return event.includes(quoted(id)) || (query !== undefined && isRevealing?.(query));
    });
    // The feed is cleared too, since file names contain titles.
    await this.#query(
      `WITH usage AS (DELETE FROM inkwell.usage WHERE store = $1 AND seq = ANY($2)),
        recalls AS (DELETE FROM inkwell.recalls WHERE store = $1 AND id = $3),
        feed AS (DELETE FROM inkwell.feed WHERE store = $1)
      UPDATE inkwell.stores SET epoch = gen_random_uuid(), last_key = NULL WHERE id = $1`,
      revealing.map(({ seq }) => seq),
      quoted(id),
    );
  }

  async close(): Promise<void> {
    await this.#queue.idle();
    await this.#options.onClose?.();
  }

  #query<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return this.#options.database.query<Row>(sql, [this.#options.store, ...values]);
  }

  /** A disconnected holder may still rename its file. Waits until it must have noticed, then makes everyone rescan. */
  async #awaitStaleHolder({ query }: HeldLock): Promise<void> {
    const { store } = this.#options;
    const [row] = await query("SELECT unsettled FROM inkwell.stores WHERE id = $1", [store]);
    if (!row) throw ioError("This store's rows were deleted from Postgres; restart Inkwell.");
    if (!row.unsettled) return;
    await sleep(TRUSTED_MS * 1.1);
    await query("UPDATE inkwell.stores SET unsettled = false, epoch = gen_random_uuid() WHERE id = $1", [
      store,
    ]);
  }
}

/** As JSON, since an id can hold what Postgres's text cannot. */
const quoted = (id: string) => JSON.stringify(id);
