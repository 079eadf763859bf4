import { InkwellError } from "../base/errors.ts";
import type { Entry } from "./entry.ts";
import type { Fields } from "./fields.ts";
import { secretsIn } from "./secrets.ts";

/** A secret that is already in the entry is allowed, or several could not be edited out one at a time. */
export function refuseNewSecrets(texts: (string | string[] | undefined)[], old?: Entry): void {
  const found = secretsIn(texts.flat().join("\n"));
  const known = new Set(old && found.length ? secretsIn(textOf(old)).map(({ text }) => text) : []);
  const secret = found.find(({ text }) => !known.has(text));
  if (!secret) return;
  const message = `The text holds what looks like ${secret.kind}; store where the credential is kept instead of its value.`;
  throw new InkwellError("secret", message);
}

/** Everything in an entry that a person or an agent wrote. */
export function textOf(entry: Fields & { body: string; wholeTitle?: string }): string {
  const { title, tags = [], aliases = [], cues = [], resource, source, deprecated, body } = entry;
  const quotes = entry.evidence?.map(({ quote }) => quote) ?? [];
  return [
    entry.wholeTitle ?? title,
    ...tags,
    ...aliases,
    ...cues,
    ...quotes,
    ...(entry.commands ?? []),
    resource,
    source,
    deprecated,
    body,
  ].join("\n");
}
