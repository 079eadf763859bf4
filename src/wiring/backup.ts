import type { Settings } from "../settings/settings.ts";
import { backUp } from "../store/backup.ts";
import { layoutOf } from "../store/layout.ts";
import { createBackend } from "./backend.ts";

export function backUpStore(settings: Settings, dest: string) {
  return backUp(
    {
      layout: layoutOf(settings.dataPath, settings.entriesPath),
      ledgerOf: async (layout) => (await createBackend(settings, layout, undefined)).ledger,
    },
    dest,
  );
}
