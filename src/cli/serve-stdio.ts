import { stderrLog } from "../base/log.ts";
import { listenForHooks } from "../hooks/socket.ts";
import { serveOverStdio } from "../mcp/stdio.ts";
import { localService } from "../operations/service.ts";
import type { Settings } from "../settings/settings.ts";
import { checkoutFolderFor, workingFolder } from "../wiring/checkout.ts";
import { localCaller, openService } from "../wiring/service.ts";
import { openStore } from "../wiring/store.ts";
import { checkOwner } from "./data-owner.ts";
import { untilSignal, warmUp } from "./lifetime.ts";

const STARTED_TOO_EARLY =
  "This server started before the checkout had .inkwell/, and does not read it; ask the user to restart the Inkwell server, and use the inkwell command until then.";

export async function serveStdio(settings: Settings): Promise<void> {
  if (!settings.url) checkOwner(settings.dataPath);
  const store = settings.url
    ? undefined
    : await openStore(settings, { longLived: true, folder: workingFolder() });
  const whyIncomplete = () =>
    !store?.knowledge.memory && checkoutFolderFor(settings, workingFolder()) ? STARTED_TOO_EARLY : undefined;
  const service = store
    ? localService(store, { whyIncomplete })
    : await openService(settings, { longLived: true });
  const dashboard = settings.enableDashboard
    ? (await import("./serve-network.ts")).startDashboard(settings, store)
    : undefined;
  if (store) {
    warmUp(store);
    listenForHooks(service, settings, store.knowledge.options.layout.checkout);
  }
  await Promise.race([serveOverStdio(service, localCaller(settings), stderrLog), untilSignal()]);
  await dashboard?.close();
  await service.close();
}
