import { join } from "node:path";
import type { Postgres } from "../base/postgres.ts";
import type { Settings } from "../settings/settings.ts";
import { presenceOfData } from "../store/data-presence.ts";
import { layoutOf } from "../store/layout.ts";
import { refusePostgresFolder } from "../store/ledger-choice.ts";
import { refuseAway } from "../store/presence.ts";
import type { TeamRegistry } from "../teams/registry.ts";
import { SqliteRegistry } from "../teams/sqlite-registry.ts";

/** With Postgres, `database` is for the teams' stores to share, and closes with the registry. */
export async function openRegistry(settings: Settings): Promise<TeamRegistry & { database?: Postgres }> {
  refuseAway(presenceOfData(settings.dataPath));
  if (settings.backend === "postgres") return (await import("./postgres.ts")).postgresRegistry(settings);
  refusePostgresFolder(layoutOf(settings.dataPath));
  return new SqliteRegistry(join(settings.dataPath, "admin.db"));
}
