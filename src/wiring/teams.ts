import { basename, join } from "node:path";
import { invalid, ioError } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import type { Schema } from "../entry/schema.ts";
import type { Store } from "../operations/operation.ts";
import type { Settings } from "../settings/settings.ts";
import { loadSchema } from "../store/schema-file.ts";
import { TEAM_NAME } from "../teams/admin.ts";
import type { TeamRegistry } from "../teams/registry.ts";
import { StorePool } from "../teams/store-pool.ts";
import { isSameRepository, workingFolder } from "./checkout.ts";
import type { CheckoutStores } from "./checkout-stores.ts";
import { createEmbedder } from "./embedder.ts";
import { openRegistry } from "./registry.ts";
import { openStore } from "./store.ts";

/** What a network server serves: one store, or one for each team. */
export interface Stores {
  schema: Schema;
  /** Only with teams. */
  registry?: TeamRegistry;
  /** Keeps the store of a team's folder, or of a worktree, open while `job` runs. */
  use<T>(folder: string | undefined, job: (store: Store) => Promise<T>): Promise<T>;
  countOpen(): number;
  close(): Promise<void>;
}

const IDLE_MS = 10 * 60_000;
const MOST_OPEN = 64;

export function singleStore(store: CheckoutStores): Stores {
  return {
    schema: store.schema,
    use: (folder, job) =>
      store.use(folder && isSameRepository(folder, workingFolder()) ? folder : undefined, job),
    countOpen: () => 1,
    close: () => store.close(),
  };
}

export async function openTeams(settings: Settings): Promise<Stores> {
  checkTeamSettings(settings);
  const common = {
    schema: await loadSchema(settings.dataPath),
    embedder: await createEmbedder(settings, { longLived: true, log: stderrLog }),
  };
  const registry = await openRegistry(settings);
  // Fail at startup, rather than on each request, if the registry is unreadable.
  await registry.all();
  const pool = new StorePool<Store>({
    idleMs: IDLE_MS,
    most: MOST_OPEN,
    open: (team) =>
      openStore(settingsOfTeam(settings, team), {
        longLived: true,
        withholdsPrivate: true,
        common: { ...common, database: registry.database },
        log: (level, message, fields) => stderrLog(level, message, { ...fields, team }),
      }),
    log: stderrLog,
  });
  return {
    schema: common.schema,
    registry,
    use: (folder, job) => pool.use(folder ?? "", job),
    countOpen: () => pool.size,
    close: () => pool.close().finally(() => registry.close()),
  };
}

function settingsOfTeam(settings: Settings, folder: string): Settings {
  if (!TEAM_NAME.test(folder))
    throw ioError("This team's folder is not a plain name; correct it in admin.db.");
  const dataPath = join(settings.dataPath, "teams", folder);
  return {
    ...settings,
    dataPath,
    queryLog: settings.queryLog && join(dataPath, basename(settings.queryLog)),
  };
}

function checkTeamSettings({ adminApiKey, entriesPath, syncRepo, syncConfig }: Settings): void {
  if (!adminApiKey)
    throw invalid(
      "--multi-tenant needs a key for managing teams; set INKWELL_ADMIN_API_KEY or pass --admin-api-key.",
    );
  const shared = { "--entries-path": entriesPath, "--sync-repo": syncRepo, "--sync-config": syncConfig };
  for (const [flag, value] of Object.entries(shared)) {
    if (value)
      throw invalid(
        `--multi-tenant cannot be used with ${flag}, whose entries every team would see; leave one of them out.`,
      );
  }
}
