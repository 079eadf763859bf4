import type { Postgres } from "../base/postgres.ts";
import type { Stemming } from "../search/analysis/languages.ts";
import type { SearchBackend } from "../search/backend.ts";
import { OramaBackend } from "../search/orama/backend.ts";
import type { Settings } from "../settings/settings.ts";
import type { Layout } from "../store/layout.ts";
import type { Ledger } from "../store/ledger.ts";
import { LocalLedger } from "../store/ledger-choice.ts";

/** The index and the ledger of one store. `database` is the process's own, where its stores share one. */
export async function createBackend(
  settings: Settings,
  layout: Layout,
  database?: Postgres,
): Promise<{ backend: SearchBackend; ledger: Ledger; stemming?: Stemming }> {
  const parts =
    settings.backend === "postgres"
      ? await (await import("./postgres.ts")).postgresStore(settings, layout, database)
      : { ledger: new LocalLedger(layout), backend: await localBackend(settings.backend, layout) };
  return { ...parts, stemming: settings.language };
}

async function localBackend(name: string, { data, index }: Layout): Promise<SearchBackend> {
  if (name === "orama") return new OramaBackend(index);
  if (name === "sqlite") return new (await import("../search/sqlite/backend.ts")).SqliteBackend(index);
  const { loadBackend } = await import("../search/module-backend.ts");
  return loadBackend(name, { dataPath: data, indexFolder: index });
}
