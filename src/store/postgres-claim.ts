import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { closing } from "../base/async.ts";
import { invalid, ioError, isError } from "../base/errors.ts";
import { isUuid } from "../base/hash.ts";
import { removePath } from "../base/held-files.ts";
import { parseJson } from "../base/json.ts";
import type { Postgres } from "../base/postgres.ts";
import { isBusy } from "../base/sqlite-file.ts";
import { decode } from "../entry/encoding.ts";
import { DurableWriter } from "./durable.ts";
import type { Layout } from "./layout.ts";
import { HOW_TO_LEAVE, MARKER } from "./ledger-choice.ts";
import { PostgresLedger } from "./postgres-ledger.ts";
import { SqliteLedger } from "./sqlite-ledger.ts";

const ADD_STORE = "INSERT INTO inkwell.stores (id) VALUES ($1) ON CONFLICT DO NOTHING";

/** The folder's store id, switching the folder to Postgres if it has none. `verify` throws if that is undone. */
export async function claimForPostgres(layout: Layout, database: Postgres) {
  const store = storeOf(layout, database) ?? (await migrate(layout, database));
  await database.query(ADD_STORE, [store]);
  const verify = () => {
    if (storeOf(layout, database) !== store)
      throw ioError(`${MARKER} was deleted or replaced while Inkwell ran; restart it.`);
  };
  return { store, verify };
}

function storeOf({ data }: Layout, database: Postgres): string | undefined {
  const path = join(data, MARKER);
  if (!existsSync(path)) return undefined;
  const record = parseJson<{ store?: string; database?: string }>(decode(readFileSync(path)).text);
  if (!isUuid(String(record?.store))) throw invalid(`${path} is damaged; restore it, or ${HOW_TO_LEAVE}.`);
  if (record?.database !== database.identity)
    throw invalid(`${data} belongs to another database; pass that one's --database-url, or ${HOW_TO_LEAVE}.`);
  return record.store;
}

/** Runs under the SQLite lock, so that no write is in progress and concurrent replicas agree on one id. */
async function migrate(layout: Layout, database: Postgres): Promise<string> {
  await using old = closing(new SqliteLedger(layout.state));
  return await old.withLock(async () => {
    const claimed = storeOf(layout, database);
    if (claimed) return claimed;
    const file = join(layout.state, "ledger.db");
    if (isOpenElsewhere(file))
      throw invalid(
        `${layout.data} is in use without Postgres; stop the other Inkwell processes on it, then try again.`,
      );
    const record = { store: randomUUID(), database: database.identity };
    await database.query(ADD_STORE, [record.store]);
    if (existsSync(file)) {
      const reader = new SqliteLedger(layout.state);
      const events = await reader.usageSince(0).finally(() => reader.close());
      await new PostgresLedger({ database, store: record.store }).recordUsage(events);
    }
    await new DurableWriter(layout.state).write(
      join(layout.data, MARKER),
      Buffer.from(`${JSON.stringify(record)}\n`),
    );
    // Delete the SQLite ledger, which later purges would not clean.
    for (const suffix of ["-wal", "-shm", ""]) removePath(file + suffix, { force: true });
    return record.store;
  });
}

/** Leaving WAL mode fails as busy if another connection is open. */
function isOpenElsewhere(path: string): boolean {
  if (!existsSync(path)) return false;
  const db = new DatabaseSync(path);
  try {
    db.exec("PRAGMA journal_mode = DELETE");
    return false;
  } catch (error) {
    // A damaged ledger is no obstacle.
    if (!isError(error, "ERR_SQLITE_ERROR")) throw error;
    return isBusy(error);
  } finally {
    db.close();
  }
}
