import type { Client } from "./clients.ts";
import { ConfigFile } from "./config-file.ts";
import { valueAt } from "./syntax.ts";

export const PLUGIN = "inkwell-hooks@inkwell";

/** Whether the user's own settings enable Inkwell's plugin for Claude Code or Codex. */
export async function hasPlugin({ plugins }: Client): Promise<boolean> {
  const state = plugins && (await ConfigFile.open(plugins.file)).tableAt([plugins.key])?.[PLUGIN];
  return state === true || valueAt(state, ["enabled"]) === true;
}
