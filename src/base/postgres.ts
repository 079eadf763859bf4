import pg from "pg";
import { ignoring, invalid, ioError, isSystemError, messageOf, systemCode } from "./errors.ts";
import { LockSession } from "./postgres-locks.ts";
import { setUp } from "./postgres-schema.ts";
import type { Query, Session } from "./postgres-session.ts";

const POOL_SIZE = 8;
const CONNECT_MS = 10_000;
const STATEMENT_MS = 300_000;

// Sequential scans are off: every query has an index, which the planner ignores while statistics are stale. The
// idle timeout keeps a frozen process from holding row locks.
const SETTINGS = `
  SET jit = off; SET enable_seqscan = off; SET idle_in_transaction_session_timeout = '60s';
  SET default_transaction_isolation = 'read committed';
  SET hnsw.iterative_scan = relaxed_order; SET hnsw.ef_search = 200`;

const REMEDIES: [code: RegExp, remedy: string][] = [
  [/^28/, "correct the user and password in --database-url"],
  [/^3D/, "create the database, or correct its name in --database-url"],
  [/^42501/, "let the user create a schema in the database, and own the schema inkwell"],
  [/^(?:42P01|3F)/, "its tables were dropped, so restart Inkwell"],
  [/^53300/, `raise max_connections to ${POOL_SIZE + 2} for each Inkwell process`],
  [/^53100/, "free some space on its disk"],
  [/^25006/, "point --database-url at the primary server"],
];

/** One process's connections to the database, shared by all its stores. A lost one is replaced on the next call. */
export class Postgres {
  readonly locks = new LockSession(() => this.session());
  readonly #config: pg.ClientConfig;
  readonly #pool: pg.Pool;
  readonly #configured = new WeakSet<pg.PoolClient>();
  readonly #hostLabel: string;
  #identity = "";

  private constructor(address: string | undefined) {
    const url = URL.parse(address ?? "");
    const host = url?.searchParams.get("host") || url?.host;
    if (!url || !host || !/^postgres(?:ql)?:$/.test(url.protocol))
      throw invalid(
        `--backend postgres ${address ? "cannot read its --database-url" : "needs a database"}; set INKWELL_DATABASE_URL to postgres://user:password@host:port/database, with any special characters percent-encoded.`,
      );
    // With an unescaped slash in the password, what looks like the host is the start of the credentials.
    this.#hostLabel = /@/.test(url.pathname + url.search + url.hash) ? "--database-url" : host;
    this.#config = {
      connectionString: address,
      fallback_application_name: "inkwell",
      connectionTimeoutMillis: CONNECT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_MS,
    };
    this.#pool = new pg.Pool({
      ...this.#config,
      max: POOL_SIZE,
      query_timeout: STATEMENT_MS,
      allowExitOnIdle: true,
    });
    // An unhandled error event would end the process. The next query reports the broken connection.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  /** Connects, checks the server, and makes the tables if they are missing. */
  static async open(address: string | undefined): Promise<Postgres> {
    const database = new Postgres(address);
    try {
      database.#identity = await database.transaction(setUp);
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** A unique id of the database, independent of its address. */
  get identity(): string {
    return this.#identity;
  }

  readonly query: Query = (sql, values) => this.#withClient((query) => query(sql, values));

  transaction<T>(job: (query: Query) => Promise<T>): Promise<T> {
    return this.#withClient(async (query) => {
      await query("BEGIN");
      const result = await job(query);
      await query("COMMIT");
      return result;
    });
  }

  async session(): Promise<Session> {
    const client = new pg.Client(this.#config);
    let isOpen = true;
    const lose = () => {
      isOpen = false;
    };
    client.on("error", lose).on("end", lose);
    await client.connect().catch((error) => this.#fail(error));
    return {
      query: this.#queryOn(client),
      get isOpen() {
        return isOpen;
      },
      close() {
        lose();
        return client.end().catch(ignoring(isSystemError));
      },
    };
  }

  async close(): Promise<void> {
    await this.locks.close();
    await this.#pool.end();
  }

  async #withClient<T>(job: (query: Query) => Promise<T>): Promise<T> {
    const client = await this.#pool.connect().catch((error) => this.#fail(error));
    const query = this.#queryOn(client);
    try {
      if (!this.#configured.has(client)) await query(SETTINGS);
      this.#configured.add(client);
      const result = await job(query);
      client.release();
      return result;
    } catch (error) {
      // Destroys the connection, which rolls back any transaction.
      client.release(true);
      throw error;
    }
  }

  #queryOn(client: pg.ClientBase): Query {
    return async (sql, values) => (await client.query(sql, values).catch((error) => this.#fail(error))).rows;
  }

  #fail(error: unknown): never {
    const code = systemCode(error) ?? "";
    const remedy =
      REMEDIES.find(([pattern]) => pattern.test(code))?.[1] ??
      "check that it is running and can be reached, then try again";
    const cause = this.#hostLabel === "--database-url" ? code : messageOf(error) || code;
    throw ioError(`Postgres at ${this.#hostLabel} could not be used (${cause || "no answer"}); ${remedy}.`);
  }
}
