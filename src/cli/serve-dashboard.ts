import { spawn } from "node:child_process";
import { LINK_MINUTES } from "../http/auth/owner.ts";
import type { HttpServer } from "../http/server.ts";
import { serverAddress } from "../remote/address.ts";
import { AuthFolder } from "../remote/auth-folder.ts";
import { ask, ownServerOf, remoteOf } from "../remote/connection.ts";
import { LINK_PATH } from "../remote/proof.ts";
import type { Invocation } from "./command.ts";
import { serveNetwork } from "./serve-network.ts";

const OPENERS: Record<string, string> = { darwin: "open", win32: "explorer" };

export async function serveDashboard(invocation: Invocation): Promise<undefined> {
  const { settings, flags } = invocation;
  if (settings.url) {
    const remote = remoteOf(settings.url, settings);
    const newLink = async () => (await ask<{ link: string }>(remote, { path: LINK_PATH, body: {} })).link;
    const own = ownServerOf(remote);
    return void (await show(invocation, own ?? serverAddress(settings.url), own ? newLink : undefined));
  }
  // The dashboard is the only listener here, so --host and --port apply to it.
  const own = {
    dashboardHost: flags.has("host") ? settings.host : settings.dashboardHost,
    dashboardPort: flags.has("port") ? settings.port : settings.dashboardPort,
  };
  const whileUp = async ({ dashboardUrl: url = "", owner }: HttpServer) => {
    await show(invocation, url, owner && (async () => owner.newLink(url)));
    return new Promise(() => {});
  };
  await serveNetwork({ ...settings, ...own, transport: "stdio", enableDashboard: true }, whileUp, {
    showsPast: true,
  });
}

/** `newLink` is for a server with the automatic key. */
async function show({ settings, print }: Invocation, url: string, newLink?: () => Promise<string>) {
  const link = await newLink?.();
  await print({ url, login_url: link }, () =>
    link
      ? `The dashboard is at ${link}\nThis link logs you in once, within ${LINK_MINUTES} minutes. For another, run: inkwell dashboard --url ${url}`
      : `The dashboard is at ${url}`,
  );
  if (!process.stdout.isTTY) return;
  // Other users can read the browser's command line, so its link goes through a private file. It is a second
  // link, so that the printed one still works in another browser.
  openBrowser(newLink ? new AuthFolder(settings.authPath).writeRedirect(await newLink()) : url);
}

/** Errors are ignored: without a browser, the printed address is enough. */
function openBrowser(target: string): void {
  spawn(OPENERS[process.platform] ?? "xdg-open", [target], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
