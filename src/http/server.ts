import { sleep } from "../base/async.ts";
import { invalid, messageOf, systemCode } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { isLoopback } from "../base/loopback.ts";
import type { Pasts } from "../operations/past/service.ts";
import { AuthFolder } from "../remote/auth-folder.ts";
import { type Handler, type Listener, listen } from "../runtime/listen.ts";
import { LAST_PORT } from "../settings/server.ts";
import type { Settings } from "../settings/settings.ts";
import { localCaller } from "../wiring/service.ts";
import type { Stores } from "../wiring/teams.ts";
import { createApp } from "./app.ts";
import { Keys } from "./auth/keys.ts";
import { Owner } from "./auth/owner.ts";
import { ServerState } from "./server-state.ts";

export interface HttpServer {
  /** The URL of the MCP listener. */
  url?: string;
  dashboardUrl?: string;
  /** Set if the server has the automatic key. */
  owner?: Owner;
  /** Stops listening and lets the calls in flight finish. The stores stay open. */
  close(): Promise<void>;
}

interface Address {
  host: string;
  port: number | undefined;
  firstPort: number;
  /** The prefix of its host and port flags, for error messages. */
  flags: "--" | "--dashboard-";
}

const PORTS_TRIED = 200;
/** How long shutdown waits for slow clients to finish sending and receiving. */
const LINGER_MS = 2000;

/** Only `inkwell dashboard` passes `pasts`. */
export function startHttp(settings: Settings, stores: Stores, pasts?: Pasts): HttpServer {
  const authFolder = new AuthFolder(settings.authPath);
  const keys = new Keys({ ...settings, apiKey: authFolder.chosenKey(settings.apiKey) }, stores.registry);
  const staysOnLoopback = !keys.areSet && !settings.noAuth;
  const { main, dashboard } = addressesFor(settings, staysOnLoopback);
  const owner = staysOnLoopback && (main || dashboard) ? new Owner(authFolder.ensureKey()) : undefined;
  const state = new ServerState(settings, stores, keys, owner);
  const listeners: Listener[] = [];
  const start = (address: Address, speaksMcp: boolean) => {
    // A proof and a login link must name one address, and localhost stands for two.
    const host = owner && address.host.toLowerCase() === "localhost" ? "127.0.0.1" : address.host;
    // Only a person's own dashboard shows the code of the checkout that it was started in.
    const isPersonal = settings.transport === "stdio" && isLoopback(host) && !stores.registry;
    const checkedAgainst = isPersonal ? localCaller(settings).project : undefined;
    // A public address means that a proxy brings others here.
    const checkout = owner && !speaksMcp && !settings.publicUrl ? checkedAgainst?.checkout : undefined;
    const app = createApp(state, {
      host,
      speaksMcp,
      url: (): string => url,
      checkedAgainst,
      openPast: pasts && checkout ? () => pasts.of(checkout) : undefined,
    });
    const listener = bind({ ...address, host }, (request, peer) => app.fetch(request, { peer }));
    listeners.push(listener);
    if (address.port === undefined && address.firstPort && listener.port !== address.firstPort)
      stderrLog("info", "The first port is in use, so a later one was taken", {
        first: address.firstPort,
        port: listener.port,
      });
    const url = `http://${reachable(host)}:${listener.port}`;
    if (owner) authFolder.recordServer(url);
    else if (!keys.areSet) authFolder.forgetServer(url);
    return url;
  };

  const url = main && start(main, true);
  const dashboardUrl = dashboard && start(dashboard, false);
  const key_file = owner && authFolder.keyPath;
  if (url)
    stderrLog("info", "Listening", { url, host: main.host, keys: keys.areSet || Boolean(owner), key_file });
  if (dashboardUrl) stderrLog("info", "The dashboard is up", { url: dashboardUrl, host: dashboard.host });

  return {
    url,
    dashboardUrl,
    owner,
    async close() {
      owner?.endRun();
      const answered = Promise.all(listeners.map((listener) => listener.close()));
      await state.idle();
      // Let the last replies of SSE sessions reach their streams.
      await sleep(10);
      await state.streams.close();
      await Promise.race([answered, sleep(LINGER_MS)]);
      // Wait again, for requests that were still arriving.
      await state.idle();
      await Promise.race([answered, sleep(LINGER_MS)]);
    },
  };
}

/** The addresses of the listeners that the settings ask for. */
function addressesFor(settings: Settings, staysOnLoopback: boolean) {
  const { transport, host, port, firstPort, enableDashboard, dashboardHost, dashboardPort } = settings;
  const isExposed = (host: string) => staysOnLoopback && !isLoopback(host);
  const checked = (address: Address) => {
    if (!isExposed(address.host)) return address;
    throw invalid(
      `${address.flags}host ${address.host} would let anyone on the network read and write; set INKWELL_API_KEY to a key of your choosing, use --multi-tenant, or pass --no-auth.`,
    );
  };
  const main = transport === "stdio" ? undefined : checked({ host, port, firstPort, flags: "--" });
  if (!enableDashboard) return { main };
  if (enableDashboard === "auto" && isExposed(dashboardHost)) {
    stderrLog(
      "warn",
      `The dashboard is off, as on ${dashboardHost} it would let anyone on the network read and write; to start it, set INKWELL_API_KEY or pass --no-auth.`,
    );
    return { main };
  }
  const beside = { host: dashboardHost, port: dashboardPort, firstPort: settings.firstDashboardPort };
  return { main, dashboard: checked({ ...beside, flags: "--dashboard-" }) };
}

function bind({ host, port, firstPort, flags }: Address, handler: Handler): Listener {
  for (let tried = port ?? firstPort; ; tried++) {
    try {
      return listen(host.replace(/^\[(.*)\]$/, "$1"), tried, handler);
    } catch (error) {
      const isTaken = systemCode(error) === "EADDRINUSE";
      if (isTaken && port === undefined && tried < Math.min(firstPort + PORTS_TRIED, LAST_PORT)) continue;
      throw invalid(
        isTaken
          ? `Port ${tried} on ${host} is in use; stop what listens there, or pass another ${flags}port.`
          : `Inkwell cannot listen on ${host}, port ${tried} (${messageOf(error)}); pass an address of this machine as ${flags}host, and a ${flags}port that you may use.`,
      );
    }
  }
}

/** Formats the host for a URL, replacing a wildcard address with loopback. */
function reachable(host: string): string {
  const bare = host.replace(/^\[(.*)\]$/, "$1");
  if (bare === "0.0.0.0") return "127.0.0.1";
  return bare.includes(":") ? `[${bare === "::" ? "::1" : bare}]` : bare;
}
