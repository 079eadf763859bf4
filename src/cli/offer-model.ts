import { existsSync } from "node:fs";
import { InkwellError, IO_FAILURE, ignoring } from "../base/errors.ts";
import { modelAdviceOf } from "../knowledge/read/index.ts";
import type { Settings } from "../settings/settings.ts";
import { openOwnStore } from "../wiring/service.ts";

/** For `setup`, which succeeds whether or not the store opens, and neither makes one nor syncs. */
export async function modelOffer(settings: Settings): Promise<string | undefined> {
  if (settings.url || !existsSync(settings.entriesPath ?? settings.dataPath)) return undefined;
  const ask = async () => {
    const unshared = { ...settings, syncRepo: undefined, syncConfig: undefined };
    await using store = await openOwnStore(unshared, { longLived: false, log: () => {} });
    return await modelAdviceOf(store.knowledge);
  };
  return ask().catch(ignoring([InkwellError, ...IO_FAILURE]));
}
