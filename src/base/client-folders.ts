// Where coding agents keep their settings and conversations.

import { homedir } from "node:os";
import { join } from "node:path";

export const claudeFolder = () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

export const codexFolder = () => process.env.CODEX_HOME || join(homedir(), ".codex");

export const copilotFolder = () => process.env.COPILOT_HOME || join(homedir(), ".copilot");

/** Claude Code's name for a working folder. It cannot be decoded. */
export const claudeNameOf = (path: string) => path.replace(/[^A-Za-z0-9]/g, "-");
