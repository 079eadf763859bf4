// When each client last ran a hook, for `setup --check`.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";
import { readText } from "../base/files.ts";
import { parseJson } from "../base/json.ts";
import { userCacheFolder } from "../runtime/assets.ts";
import type { HookEvent } from "./events.ts";

export interface LastRun {
  event: HookEvent;
  time: string;
  failed: boolean;
}

const folder = () => join(userCacheFolder(), "last-hooks");

export function recordRun(client: string, event: HookEvent, failed: boolean): void {
  const run: LastRun = { event, time: new Date().toISOString(), failed };
  attempt(() => {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder(), client), JSON.stringify(run));
  }, isSystemError);
}

export const lastRunOf = (client: string) => parseJson<LastRun>(readText(join(folder(), client)) ?? "");
