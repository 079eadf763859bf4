import { InkwellError } from "./errors.ts";

export const LIMITS = {
  entryBytes: 2 * 1024 * 1024,
  frontmatterBytes: 64 * 1024,
  yamlAliases: 100,
  idCharacters: 200,
  titleCharacters: 500,
  reasonCharacters: 2000,
  cues: 5,
  cueCharacters: 300,
  quotes: 3,
  quoteCharacters: 2000,
  patterns: 20,
  patternCharacters: 200,
  tags: 64,
  checkoutLinks: 1000,
  queryBytes: 16 * 1024,
  requestBytes: 4 * 1024 * 1024,
} as const;

export function tooLarge(what: string, limit: string, remedy: string): InkwellError {
  return new InkwellError("too_large", `${what} is over the limit of ${limit}; ${remedy}.`);
}

export const requestTooLarge = () => tooLarge("The request", "4 MiB", "send less at a time");

export function refuseLargeEntry(bytes: number): void {
  if (bytes > LIMITS.entryBytes) throw tooLarge("The entry", "2 MB", "split it into several entries");
}
