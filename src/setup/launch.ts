import { basename, delimiter, isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { realOrGiven } from "../knowledge/repository.ts";
import { serverAddress } from "../remote/address.ts";
import { ownCommand } from "../runtime/own-command.ts";
import { type Flags, flagName } from "../settings/flags.ts";
import { holdsCredential, portableText, variableOf } from "../settings/passed-on.ts";
import { SERVER_FLAGS } from "../settings/server.ts";
import { FLAGS, type Settings } from "../settings/settings.ts";
import type { Launch, Remote } from "./clients.ts";

/** The command that starts a stdio server with these settings, from any folder. */
export function launchFor(settings: Settings): Launch {
  const [command, ...args] = lastingCommand();
  const env: Record<string, string> = {};
  const isKept = (key: string) =>
    settings.url ? ["url", "apiKey", "project"].includes(key) : !(key in SERVER_FLAGS);
  for (const [key, { fallback, placeholder }] of Object.entries(FLAGS as Flags)) {
    const value = settings[key as keyof Settings];
    if (!isKept(key) || isDeepStrictEqual(value, fallback)) continue;
    const [variable, text] = [variableOf(key), portableText(key, value)];
    if (key === "databaseUrl" || holdsCredential(variable, text)) env[variable] = text;
    else args.push(`--${flagName(key)}`, ...(placeholder ? [text] : []));
  }
  return { command, args, ...(Object.keys(env).length > 0 && { env }) };
}

/** A link on PATH outlives an upgrade, and the versioned file behind it does not. */
export function lastingCommand(): [string, ...string[]] {
  const [program, ...args] = ownCommand();
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const paths = folders.map((folder) => join(folder, basename(program)));
  return [paths.find((path) => realOrGiven(path) === program) ?? program, ...args];
}

export function remoteFor({ url, apiKey }: Settings): Remote | undefined {
  if (!url) return undefined;
  return {
    url: `${serverAddress(url)}/mcp`,
    ...(apiKey && { headers: { Authorization: `Bearer ${apiKey}` } }),
  };
}

/** For a POSIX shell, which clients run hooks in. */
export function shellLine(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
