import { closing } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { currentProjectAt } from "../git/repository.ts";
import { Checkouts } from "../knowledge/doubts/index.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { type Pasts, withPast } from "../operations/past/service.ts";
import { localService, type Service } from "../operations/service.ts";
import { Choices } from "../past/choices.ts";
import type { Settings } from "../settings/settings.ts";
import { workingFolder } from "./checkout.ts";
import { CheckoutStores } from "./checkout-stores.ts";
import { openPasts } from "./past.ts";
import { type OpenOptions, openStore } from "./store.ts";

/** Opens the local store, or with --url a remote one, with this machine's past. `timeoutMs` applies to each remote call. */
export async function openService(
  settings: Settings,
  { timeoutMs, ...options }: OpenOptions & { timeoutMs?: number },
): Promise<Service & { pasts: Pasts; stores?: CheckoutStores }> {
  const { longLived, log = stderrLog } = options;
  const { service, embedder, stores } = settings.url
    ? {
        service: await openRemote(settings.url, settings, options, timeoutMs),
        embedder: undefined,
        stores: undefined,
      }
    : await openLocal(settings, options);
  const pasts = openPasts(settings, { longLived, log, embedder });
  return { ...withPast(service, pasts), pasts, stores };
}

async function openLocal(settings: Settings, options: OpenOptions) {
  if (!options.longLived) {
    const store = await openOwnStore(settings, options);
    return { service: localService(store, options), embedder: store.knowledge.options.embedder };
  }
  refuseTeamsRoot(settings);
  const stores = await CheckoutStores.open(settings, { folder: workingFolder(), ...options });
  return { service: stores.service(), embedder: stores.embedder, stores };
}

async function openRemote(url: string, settings: Settings, options: OpenOptions, timeoutMs?: number) {
  const { remoteService } = await import("../remote/service.ts");
  const { withBulkReview } = await import("../remote/bulk-review.ts");
  const { remoteOf } = await import("../remote/connection.ts");
  const { withLearnedEntries } = await import("../operations/past/beside-server.ts");
  const checkouts = new Checkouts(options.longLived, options.log ?? stderrLog);
  const server = remoteService(remoteOf(url, settings), checkouts, timeoutMs);
  const local = async () => (await openLocal({ ...settings, url: undefined }, options)).service;
  return withBulkReview(withLearnedEntries(server, local, new Choices(settings.dataPath)));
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
