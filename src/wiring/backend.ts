import { type Log, stderrLog } from "../base/log.ts";
import type { Postgres } from "../base/postgres.ts";
import type { Stemming } from "../search/analysis/languages.ts";
import type { SearchBackend } from "../search/backend.ts";
import { AutoBackend } from "../search/orama/auto-backend.ts";
import { PackedBackend } from "../search/packed/backend.ts";
import { stemmingFor } from "../settings/model-file.ts";
import type { Settings } from "../settings/settings.ts";
import type { Layout } from "../store/layout.ts";
import type { Ledger } from "../store/ledger.ts";
import { LocalLedger } from "../store/ledger-choice.ts";

/** Creates a store's search backend and ledger. Pass `database` to share one connection pool among stores. */
export async function createBackend(
  settings: Settings,
  layout: Layout,
  database?: Postgres,
  log: Log = stderrLog,
): Promise<{ backend: SearchBackend; ledger: Ledger; stemming?: Stemming }> {
  const parts =
    settings.backend === "postgres"
      ? await (await import("./postgres.ts")).postgresStore(settings, layout, database)
      : { ledger: new LocalLedger(layout), backend: await localBackend(settings.backend, layout, log) };
  return { ...parts, stemming: stemmingFor({ ...settings, dataPath: layout.data }) };
}

async function localBackend(name: string, { data, index }: Layout, log: Log): Promise<SearchBackend> {
  if (name === "auto") return new AutoBackend(index);
  if (name === "packed") return new PackedBackend(index);
  if (name === "orama") {
    const advice =
      "This store is large for --backend orama, which makes starts and searches slow; pass packed, or auto";
    return new (await import("../search/orama/backend.ts")).OramaBackend(index, () => log("warn", advice));
  }
  if (name === "sqlite") return new (await import("../search/sqlite/backend.ts")).SqliteBackend(index);
  const { loadBackend } = await import("../search/module-backend.ts");
  return loadBackend(name, { dataPath: data, indexFolder: index });
}
