import type { Caller } from "../knowledge/caller.ts";
import { currentProjectAt } from "../knowledge/repository.ts";
import { localService, type Service } from "../operations/service.ts";
import type { Settings } from "../settings/settings.ts";
import { type OpenOptions, openStore } from "./store.ts";

/** The operations that these settings lead to. */
export async function openService(settings: Settings, options: OpenOptions): Promise<Service> {
  return localService(await openStore(settings, options), options);
}

/** Someone on this machine, working in `folder`. */
export function localCaller(
  settings: Settings,
  name?: string,
  folder = process.env.CLAUDE_PROJECT_DIR || process.cwd(),
): Caller {
  return { name, project: currentProjectAt(folder, settings.project) };
}
