import { later, Queue } from "./async.ts";
import { ignoring, ioError } from "./errors.ts";
import type { Query, Session } from "./postgres-session.ts";

/** How long after the server's last reply a lock is still assumed to be held. */
export const TRUSTED_MS = 2000;
const HEARTBEAT_MS = 400;
const QUERY_TIMEOUT_MS = 20_000;
const IDLE_MS = 10_000;

export interface HeldLock {
  /** False once another process may have taken the lock. */
  readonly isTrusted: boolean;
  /** Runs on the lock's own connection, so that success proves it was still held. */
  query: Query;
  release(): Promise<void>;
}

interface Connection {
  session: Session;
  held: Set<string>;
  /** The send time of the last statement that the server answered. */
  confirmed: number;
}

/**
 * All of a process's advisory locks, on one connection. The server frees them when that closes, or
 * falls silent because its machine died or its process froze.
 */
export class LockSession {
  readonly #connect: () => Promise<Session>;
  readonly #queue = new Queue();
  #conn: Connection | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(connect: () => Promise<Session>) {
    this.#connect = connect;
  }

  /** Undefined if the lock is held, by this process or another. */
  tryAcquire(name: string): Promise<HeldLock | undefined> {
    return this.#queue.run(async () => {
      const conn = this.#conn?.session.isOpen ? this.#conn : await this.#open();
      if (conn.held.has(name)) return undefined;
      const [row] = await this.#send(conn, "SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS won", [
        name,
      ]);
      if (!row?.won) return undefined;
      conn.held.add(name);
      const query: Query = (sql, values) => this.#queue.run(() => this.#send(conn, sql, values));
      return {
        query,
        get isTrusted() {
          return conn.session.isOpen && performance.now() - conn.confirmed < TRUSTED_MS;
        },
        async release() {
          conn.held.delete(name);
          // A failure closes the connection, which frees the lock as well.
          await query("SELECT pg_advisory_unlock(hashtextextended($1, 0))", [name]).catch(ignoring("io"));
        },
      };
    });
  }

  async close(): Promise<void> {
    await this.#queue.run(() => this.#conn?.session.close());
    clearTimeout(this.#timer);
  }

  async #open(): Promise<Connection> {
    const conn = { session: await this.#connect(), held: new Set<string>(), confirmed: 0 };
    this.#conn = conn;
    await this.#send(conn, "SET idle_session_timeout = '30s'");
    this.#scheduleHeartbeat(conn);
    return conn;
  }

  #scheduleHeartbeat(conn: Connection): void {
    this.#timer = later(HEARTBEAT_MS, async () => {
      await this.#queue.run(async () => {
        if (conn.held.size > 0) await this.#send(conn, "SELECT").catch(ignoring("io"));
        else if (performance.now() - conn.confirmed > IDLE_MS) void conn.session.close();
      });
      if (conn.session.isOpen) this.#scheduleHeartbeat(conn);
    });
  }

  async #send<Row = Record<string, unknown>>(
    conn: Connection,
    sql: string,
    values?: unknown[],
  ): Promise<Row[]> {
    if (!conn.session.isOpen)
      throw ioError("The connection to Postgres was lost; check that it is running, then try again.");
    const sent = performance.now();
    const timeout = later(QUERY_TIMEOUT_MS, () => conn.session.close());
    try {
      const rows = await conn.session.query<Row>(sql, values);
      conn.confirmed = sent;
      return rows;
    } catch (error) {
      // We no longer know which locks the server holds, so drop them all.
      void conn.session.close();
      throw error;
    } finally {
      clearTimeout(timeout);
    }
  }
}
