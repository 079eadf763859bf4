import { randomBytes } from "node:crypto";
import * as z from "zod/mini";
import { sha256, shortHash } from "../../base/hash.ts";
import { parseJson } from "../../base/json.ts";
import { clip, collapse } from "../../base/text.ts";
import { equalInConstantTime } from "../auth/keys.ts";
import { isSafeRedirect } from "./redirects.ts";

// A client's id holds its registration, so registering stores nothing: strangers can neither fill the disk nor
// push real clients out. It needs no signature, since anyone may register anything, and a changed id is simply
// another client, which has none of this one's tokens.

export const GRANT_TYPES = ["authorization_code", "refresh_token"];
export const AUTH_METHODS = ["none", "client_secret_post", "client_secret_basic"];
/** It has to fit in a URL that proxies accept. */
export const LONGEST_ID = 4000;

export interface Client {
  id: string;
  name: string;
  redirectUris: string[];
  /** Empty for a client without a secret. */
  secretHash: string;
  /** It registered for `read` alone, which holds when it names no rights later. */
  onlyReads: boolean;
}

const REGISTRATION = z.tuple([
  z.string(),
  z.array(z.string().check(z.refine(isSafeRedirect))).check(z.minLength(1)),
  z.string(),
  z.string(),
  z.optional(z.literal("read")),
]);

const hashOf = (secret: string) => sha256(secret).slice(0, 32);
/** Without the characters that hide or reorder text. */
const readable = (name: string) => clip(collapse(name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ")), 100);

export function newClient(name: string, redirectUris: string[], onlyReads: boolean, secret?: string): Client {
  const client = { name: readable(name), redirectUris, onlyReads, secretHash: secret ? hashOf(secret) : "" };
  const registration = [client.name, redirectUris, client.secretHash, randomBytes(6).toString("base64url")];
  if (onlyReads) registration.push("read");
  const text = Buffer.from(JSON.stringify(registration)).toString("base64url");
  return { ...client, id: `${text}.${shortHash(text)}` };
}

export function clientWithId(id: string): Client | undefined {
  const [text = ""] = id.split(".", 1);
  if (id.length > LONGEST_ID || id !== `${text}.${shortHash(text)}`) return undefined;
  const { data } = REGISTRATION.safeParse(parseJson(Buffer.from(text, "base64url").toString()));
  return (
    data && {
      id,
      name: readable(data[0]),
      redirectUris: data[1],
      secretHash: data[2],
      onlyReads: data[4] === "read",
    }
  );
}

export function acceptsSecret({ secretHash }: Client, secret = ""): boolean {
  return !secretHash || equalInConstantTime(secretHash, hashOf(secret));
}
