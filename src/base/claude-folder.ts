import { homedir } from "node:os";
import { join } from "node:path";

/** Where Claude Code keeps its settings, memories and conversations. */
export function claudeFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
}
