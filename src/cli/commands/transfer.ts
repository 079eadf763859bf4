import type { Command } from "../command.ts";

export const TRANSFER_COMMANDS: Command[] = [];
