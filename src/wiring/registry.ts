import { join } from "node:path";
import type { Settings } from "../settings/settings.ts";
import type { TeamRegistry } from "../teams/registry.ts";
import { SqliteRegistry } from "../teams/sqlite-registry.ts";

export async function openRegistry({ dataPath }: Settings): Promise<TeamRegistry> {
  return new SqliteRegistry(join(dataPath, "admin.db"));
}
