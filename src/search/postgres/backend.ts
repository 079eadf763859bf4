import { type Log, stderrLog } from "../../base/log.ts";
import type { Postgres } from "../../base/postgres.ts";
import type { Query } from "../../base/postgres-session.ts";
import type {
  Candidate,
  CandidateQuery,
  EntryVectors,
  IndexedEntry,
  IndexedVersion,
  IsCurrent,
  SearchBackend,
  Statistics,
} from "../backend.ts";
import { indexLost } from "../failures.ts";
import { findCandidates } from "./candidates.ts";
import { GraphBuilder } from "./graph.ts";
import { deleteEntries, type EntryRow, findEntries, insertEntries, replaceVectors } from "./writes.ts";

const MARK_USED_AFTER = "interval '10 minutes'";
const ABANDONED_AFTER = "interval '1 hour'";

/**
 * Postings and pgvector. A store has an index for each format in use, so that replicas can change
 * model one after another without undoing each other's work or sharing a vector.
 */
export class PostgresBackend implements SearchBackend {
  readonly name = "postgres";
  readonly distributed = true;
  readonly #database: Postgres;
  readonly #store: string;
  readonly #graph: GraphBuilder;
  #index = 0;
  #format = "";
  #isCurrent: IsCurrent = () => true;

  constructor(database: Postgres, store: string, log: Log = stderrLog) {
    this.#database = database;
    this.#store = store;
    this.#graph = new GraphBuilder(database, log);
  }

  async open(format: string, isCurrent = this.#isCurrent): Promise<Map<string, IndexedVersion>> {
    const { query } = this.#database;
    const values = [this.#store, format];
    await query(
      `DELETE FROM inkwell.indexes WHERE store = $1 AND format <> $2 AND used < now() - ${ABANDONED_AFTER}`,
      values,
    );
    // Select first, since an insert that conflicts still uses up an id.
    const [found] = await query("SELECT id FROM inkwell.indexes WHERE store = $1 AND format = $2", values);
    const [row] = found
      ? [found]
      : await query(
          `INSERT INTO inkwell.indexes (store, format) VALUES ($1, $2)
          ON CONFLICT (store, format) DO UPDATE SET used = now() RETURNING id`,
          values,
        );
    [this.#index, this.#format, this.#isCurrent] = [Number(row?.id), format, isCurrent];
    const held = await query<EntryRow>(
      "SELECT key, version, embedded FROM inkwell.entries WHERE index_id = $1",
      [this.#index],
    );
    return new Map(held.map(({ key, version, embedded }) => [key, { version, embedded }]));
  }

  async isIntact(entries: number): Promise<boolean> {
    const [row] = await this.#database.query<{ entries: number }>(
      `WITH marked AS (UPDATE inkwell.indexes SET used = now() WHERE id = $1 AND used < now() - ${MARK_USED_AFTER})
      SELECT entries FROM inkwell.indexes WHERE id = $1 AND store = $2 AND format = $3`,
      this.#identity,
    );
    return row !== undefined && row.entries >= entries;
  }

  put(entries: IndexedEntry[]): Promise<void> {
    return this.#write(entries, async (query, rows) => {
      const fresh = entries.filter(
        ({ key, version }) => rows.get(key)?.version !== version && this.#isCurrent(key, version),
      );
      await deleteEntries(
        query,
        this.#index,
        fresh.flatMap(({ key }) => rows.get(key) ?? []),
      );
      await insertEntries(query, this.#index, fresh);
    });
  }

  remove(keys: string[]): Promise<void> {
    return this.#write(
      keys.map((key) => ({ key })),
      (query, rows) =>
        deleteEntries(
          query,
          this.#index,
          [...rows.values()].filter(({ key }) => this.#isCurrent(key)),
        ),
    );
  }

  setVectors(entries: EntryVectors[]): Promise<void> {
    return this.#write(entries, (query, rows) => {
      // Every replica sends the same vectors, and HNSW inserts are slow, so repeats are skipped.
      const wanted = entries.flatMap((entry) => {
        const row = rows.get(entry.key);
        return row?.version === entry.version && !row.embedded ? { ...entry, number: row.number } : [];
      });
      return replaceVectors(query, this.#index, wanted);
    });
  }

  async statistics(terms: string[]): Promise<Statistics> {
    const [row] = await this.#database.query<Statistics>(
      `SELECT entries, length / greatest(entries, 1) AS "averageLength", array(
        SELECT (SELECT count(*)::int FROM inkwell.postings WHERE index_id = $1 AND term = word)
        FROM unnest($2::text[]) WITH ORDINALITY AS asked (word, place) ORDER BY place
      ) AS frequencies FROM inkwell.indexes WHERE id = $1`,
      [this.#index, terms],
    );
    if (!row) throw indexLost();
    return row;
  }

  async termsStartingWith(prefix: string, limit: number): Promise<string[]> {
    const rows = await this.#database.query<{ term: string }>(
      `SELECT term FROM inkwell.postings WHERE index_id = $1 AND term >= $2 AND term < $3
      GROUP BY term ORDER BY count(*) DESC, term LIMIT $4`,
      [this.#index, prefix, `${prefix}\u{10ffff}`, limit],
    );
    return rows.map(({ term }) => term);
  }

  candidates(request: CandidateQuery): Promise<Candidate[]> {
    if (request.vector) this.#graph.consider(this.#index);
    return findCandidates(this.#database.query, this.#index, request);
  }

  async save({ erase }: { erase: boolean }): Promise<void> {
    if (erase)
      await this.#database.query("DELETE FROM inkwell.indexes WHERE store = $1 AND id <> $2", [
        this.#store,
        this.#index,
      ]);
    this.#graph.consider(this.#index, true);
  }

  close(): Promise<void> {
    return this.#graph.close();
  }

  /** Matches on all three columns, since a restored database may reuse the id for another index. */
  get #identity() {
    return [this.#index, this.#store, this.#format];
  }

  /** One writer an index at a time. An index that was lost is left alone: the engine will open it again. */
  #write(
    entries: { key: string }[],
    job: (query: Query, rows: Map<string, EntryRow>) => Promise<void>,
  ): Promise<void> {
    return this.#database.transaction(async (query) => {
      const sql = "SELECT FROM inkwell.indexes WHERE id = $1 AND store = $2 AND format = $3 FOR UPDATE";
      if ((await query(sql, this.#identity)).length === 0) return;
      await job(
        query,
        await findEntries(
          query,
          this.#index,
          entries.map(({ key }) => key),
        ),
      );
    });
  }
}
