import { existsSync } from "node:fs";
import { join } from "node:path";
import { closing } from "../base/async.ts";
import { renamePath } from "../base/held-files.ts";
import { Postgres } from "../base/postgres.ts";
import { PostgresBackend } from "../search/postgres/backend.ts";
import type { Settings } from "../settings/settings.ts";
import { type Layout, layoutOf } from "../store/layout.ts";
import { claimForPostgres } from "../store/postgres-claim.ts";
import { PostgresLedger } from "../store/postgres-ledger.ts";
import { PostgresRegistry } from "../teams/postgres-registry.ts";
import { SqliteRegistry } from "../teams/sqlite-registry.ts";

/** Without `shared`, the store opens its own connections, which close with its ledger. */
export async function postgresStore({ databaseUrl }: Settings, layout: Layout, shared?: Postgres) {
  const database = shared ?? (await Postgres.open(databaseUrl));
  const onClose = async () => (shared ? undefined : database.close());
  try {
    const { store, verify } = await claimForPostgres(layout, database);
    return {
      backend: new PostgresBackend(database, store),
      ledger: new PostgresLedger({ database, store, verify, onClose }),
    };
  } catch (error) {
    await onClose();
    throw error;
  }
}

export async function postgresRegistry({ databaseUrl, dataPath }: Settings): Promise<PostgresRegistry> {
  const database = await Postgres.open(databaseUrl);
  try {
    const { store } = await claimForPostgres(layoutOf(dataPath), database);
    const registry = new PostgresRegistry(database, store);
    const file = join(dataPath, "admin.db");
    if (existsSync(file))
      await new PostgresLedger({ database, store }).withLock(() => moveTeams(file, registry));
    return registry;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Migrates admin.db to Postgres, then renames it: going back to it would revive keys revoked later. */
async function moveTeams(file: string, registry: PostgresRegistry): Promise<void> {
  if (!existsSync(file)) return;
  const old = new SqliteRegistry(file);
  await registry.insertAll(await old.all().finally(() => old.close()));
  renamePath(file, `${file}.moved`);
}

/** Runs a backup into `dest`, and exports the teams to its `admin.db`, so that it needs no database. */
export async function withTeams<T>(
  settings: Settings,
  dest: string,
  backUp: (database: Postgres) => Promise<T>,
): Promise<T> {
  await using registry = closing(await postgresRegistry(settings));
  await using copy = closing(new SqliteRegistry(join(dest, "admin.db")));
  const teams = await registry.all();
  const result = await backUp(registry.database);
  for (const { read_only_key_hash, revoked_at, ...team } of teams) {
    await copy.insert(team);
    if (read_only_key_hash || revoked_at) await copy.update(team.name, { read_only_key_hash, revoked_at });
  }
  return result;
}
