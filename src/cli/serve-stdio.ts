import { listenForHooks } from "../hooks/socket.ts";
import { serveOverStdio } from "../mcp/stdio.ts";
import type { Settings } from "../settings/settings.ts";
import { workingFolder } from "../wiring/checkout.ts";
import { openService } from "../wiring/service.ts";
import { checkOwner } from "./data-owner.ts";
import { followingAgent } from "./follow-agent.ts";
import { untilSignal, warmUp, warmUpPast } from "./lifetime.ts";

export async function serveStdio(settings: Settings): Promise<void> {
  if (!settings.url) checkOwner(settings.dataPath);
  const folder = workingFolder();
  const service = await openService(settings, { longLived: true, folder });
  const { stores } = service;
  const dashboard = settings.enableDashboard
    ? await (await import("./serve-network.ts")).startDashboard(settings, stores)
    : undefined;
  if (stores) {
    warmUp(stores);
    listenForHooks(service, settings, folder);
  }
  warmUpPast(service.pasts, folder);
  await Promise.race([serveOverStdio(followingAgent(service, settings)), untilSignal()]);
  await dashboard?.close();
  await service.close();
}
