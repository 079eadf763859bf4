import { InkwellError } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { clip } from "../../base/text.ts";
import type { HookInput } from "../hook.ts";
import { COPILOT } from "./copilot.ts";
import { CURSOR } from "./cursor.ts";
import type { Dialect } from "./dialect.ts";
import { GEMINI } from "./gemini.ts";
import { OPENCODE } from "./opencode.ts";

const DIALECTS = [GEMINI, OPENCODE, CURSOR, COPILOT];

const namesOf = ({ name, otherName }: Dialect) => (otherName ? [name, otherName] : [name]);

export const findDialect = (client: string) => DIALECTS.find((dialect) => namesOf(dialect).includes(client));

export function dialectNamed(client: string): Dialect {
  const dialect = findDialect(client);
  if (dialect) return dialect;
  const names = DIALECTS.flatMap(namesOf).join(", ");
  throw new InkwellError(
    "invalid",
    `--client cannot be "${clip(client, 60)}"; pass one of ${names}, or leave it out for Claude Code and Codex.`,
  );
}

/** The client that sent this event to one of Claude Code's hooks, if that is not Claude Code or Codex. */
export function borrowerOf(input: HookInput): Dialect | undefined {
  return DIALECTS.find(({ borrows }) => borrows?.sent(input));
}

/** If so, they get the same event, and Claude Code's must leave it to them. */
export function hasOwnHooks(dialect: Dialect): boolean {
  const texts = dialect.borrows?.ownFiles?.().map(readText) ?? [];
  return namesOf(dialect).some((name) => texts.some((text) => text?.includes(`--client ${name}`)));
}
