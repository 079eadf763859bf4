import { closing } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { isLoopback } from "../base/loopback.ts";
import { type HttpServer, startHttp } from "../http/server.ts";
import { AuthFolder } from "../remote/auth-folder.ts";
import type { Settings } from "../settings/settings.ts";
import { workingFolder } from "../wiring/checkout.ts";
import { CheckoutStores } from "../wiring/checkout-stores.ts";
import { openPasts } from "../wiring/past.ts";
import { openTeams, type Stores, singleStore } from "../wiring/teams.ts";
import { BackgroundServer, LAUNCH_VARIABLE } from "./background/server.ts";
import { checkOwner } from "./data-owner.ts";
import { untilSignal, warmUp } from "./lifetime.ts";

const urlNotAllowed = () =>
  invalid(
    "--url names a server that already listens and has a dashboard; use that address, or leave out --url and INKWELL_URL.",
  );

/** Serves until a signal arrives or the promise from `whileUp` resolves. */
export async function serveNetwork(
  settings: Settings,
  whileUp: (server: HttpServer) => Promise<unknown> | undefined = (server) =>
    registerIfLaunched(settings, server),
  { showsPast = false } = {},
): Promise<void> {
  if (settings.url) throw urlNotAllowed();
  checkOwner(settings.dataPath);
  const signal = untilSignal();
  await using stores = closing(await openStores(settings));
  const pasts = showsPast && !stores.registry ? await pastsBeside(settings, stores) : undefined;
  const server = startHttp(settings, stores, pasts);
  await Promise.race([signal, whileUp(server) ?? signal]);
  stderrLog("info", "Stopping");
  await server.close();
  await pasts?.close();
}

async function pastsBeside(settings: Settings, stores: Stores) {
  const embedder = await stores.use(undefined, async ({ knowledge }) => knowledge.options.embedder);
  return openPasts(settings, { longLived: true, log: stderrLog, embedder });
}

/** The dashboard of a stdio server. If it is the user's alone, it shares that server's open store. */
export async function startDashboard(
  settings: Settings,
  own: CheckoutStores | undefined,
): Promise<Pick<HttpServer, "close"> | undefined> {
  if (!own && settings.enableDashboard === "auto") return undefined;
  if (!own) throw urlNotAllowed();
  if (!servesOthers(settings)) return startHttp(settings, singleStore(own));
  const stores = await openStores(settings);
  const server = startHttp(settings, stores);
  return { close: () => server.close().finally(() => stores.close()) };
}

/** Whether other people can connect: the user chose a key, and more than their own dashboard listens. */
function servesOthers({ apiKey, authPath, transport, dashboardHost }: Settings): boolean {
  const isOwnDashboard = transport === "stdio" && isLoopback(dashboardHost);
  return Boolean(new AuthFolder(authPath).chosenKey(apiKey)) && !isOwnDashboard;
}

/** A server that `start` launched registers itself, so that `status` and `stop` can find it. */
function registerIfLaunched({ dataPath }: Settings, { url = "", dashboardUrl, owner }: HttpServer) {
  const launch = process.env[LAUNCH_VARIABLE];
  if (!launch) return undefined;
  const here = {
    pid: process.pid,
    url,
    dashboard_url: dashboardUrl,
    started: new Date().toISOString(),
    has_automatic_key: Boolean(owner),
  };
  return new BackgroundServer(dataPath).register({ ...JSON.parse(launch), ...here });
}

async function openStores(settings: Settings): Promise<Stores> {
  if (settings.multiTenant) return openTeams(settings);
  const store = await CheckoutStores.open(settings, {
    longLived: true,
    folder: workingFolder(),
    withholdsPrivate: servesOthers(settings),
  });
  warmUp(store);
  return singleStore(store);
}
