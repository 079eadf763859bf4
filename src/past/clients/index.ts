// Reads the conversations that coding agents keep on this machine.

import { claudeCode } from "./claude-code.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export { type Message, type Reading, type Transcript, Unreadable } from "./client.ts";

export const CLIENTS: Client[] = [claudeCode, codex, gemini, opencode, copilot, cursor];
