import type { Command } from "../command.ts";

export const AGENT_COMMANDS: Command[] = [];
