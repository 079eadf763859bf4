import { closing } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { currentProjectAt } from "../git/repository.ts";
import { Checkouts } from "../knowledge/doubts/index.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { localService, type Service } from "../operations/service.ts";
import type { Settings } from "../settings/settings.ts";
import { workingFolder } from "./checkout.ts";
import { CheckoutStores } from "./checkout-stores.ts";
import { type OpenOptions, openStore } from "./store.ts";

/** Opens the local store, or with --url a remote one. `timeoutMs` applies to each remote call. */
export async function openService(
  settings: Settings,
  { timeoutMs, ...options }: OpenOptions & { timeoutMs?: number },
): Promise<Service> {
  if (settings.url) {
    const { remoteService } = await import("../remote/service.ts");
    const { remoteOf } = await import("../remote/connection.ts");
    const checkouts = new Checkouts(options.longLived, options.log ?? stderrLog);
    return remoteService(remoteOf(settings.url, settings), checkouts, timeoutMs);
  }
  if (!options.longLived) return localService(await openOwnStore(settings, options), options);
  refuseTeamsRoot(settings);
  return (await CheckoutStores.open(settings, { folder: workingFolder(), ...options })).service();
}

/** For a command that works on one store. */
export async function openOwnStore(settings: Settings, options: OpenOptions) {
  refuseTeamsRoot(settings);
  return closing(await openStore(settings, { folder: workingFolder(), ...options }));
}

/** A multi-tenant root has no entries of its own. */
function refuseTeamsRoot({ multiTenant }: Settings): void {
  if (multiTenant)
    throw invalid(
      "With --multi-tenant each team has its own store; pass --multi-tenant=false --data-path <root>/teams/<name>, or --url with the team's key.",
    );
}

export function localCaller(settings: Settings, name?: string, folder = workingFolder()): Caller {
  return { name, project: currentProjectAt(folder, settings.project) };
}
