import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { stderrLog } from "../base/log.ts";
import { answerHandshake } from "../mcp/early-input.ts";
import type { Flags } from "../settings/flags.ts";
import { FLAGS, type Settings } from "../settings/settings.ts";
import { STORE_FLAGS } from "../settings/store.ts";
import { signalled, warmUp } from "./lifetime.ts";

export async function serveStdio(settings: Settings): Promise<void> {
  const early = mayRefuseToStart(settings) ? undefined : answerHandshake();
  const { localCaller, openService } = await import("../wiring/service.ts");
  const { openStore } = await import("../wiring/store.ts");
  const { localService } = await import("../operations/service.ts");

  const store = settings.url ? undefined : await openStore(settings, { longLived: true });
  const service = store ? localService(store) : await openService(settings, { longLived: true });
  const dashboard = settings.enableDashboard
    ? (await import("./serve-network.ts")).dashboardBeside(settings, store)
    : undefined;
  const { serveOverStdio } = await import("../mcp/stdio.ts");
  if (store) {
    warmUp(store);
    (await import("../hooks/shortcut.ts")).answerHooks(service, settings);
  }
  await Promise.race([serveOverStdio(early, service, localCaller(settings), stderrLog), signalled()]);
  await dashboard?.close();
  await service.close();
}

/** Whatever can stop the start has to be checked before the client is told that all is well. */
function mayRefuseToStart(settings: Settings): boolean {
  const { dataPath, entriesPath } = settings;
  const harmless =
    settings.embeddingProvider === "none" ? { ...STORE_FLAGS, embeddingProvider: true } : STORE_FLAGS;
  const isCustom = Object.entries(FLAGS as Flags).some(
    ([key, { fallback }]) => !(key in harmless) && settings[key as keyof Settings] !== fallback,
  );
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return (
    isCustom ||
    isFolder(dataPath) === false ||
    existsSync(join(dataPath, "schema.json")) ||
    (entriesPath !== undefined && !isFolder(entriesPath))
  );
}
