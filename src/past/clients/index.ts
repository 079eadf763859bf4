// Reads the conversations that coding agents keep on this machine.

import { claudeCode } from "./claude-code.ts";
import type { Client } from "./client.ts";

export { type Message, type Reading, type Transcript, Unreadable } from "./client.ts";

export const CLIENTS: Client[] = [claudeCode];
