import { numberFlag, pathFlag, textFlag } from "./flags.ts";

export const SYNC_FLAGS = {
  syncRepo: textFlag("path|url", "Share entries through this git clone, or a clone of this URL"),
  syncConfig: pathFlag("A JSON file that routes entries to several repositories"),
  syncInterval: numberFlag(
    "Seconds between pulls and pushes; 0 turns the timer off (default 300)",
    2_000_000,
    300,
  ),
};
