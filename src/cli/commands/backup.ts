import type { Command } from "../command.ts";

export const BACKUP_COMMANDS: Command[] = [];
