import type { Access } from "../auth/keys.ts";

export const SCOPES = ["read", "write"];
/** Every client gets a refresh token, but hosted ones count on it only if they could ask for this. */
export const OFFLINE = "offline_access";

/** The known scopes in a request. Clients send others of their own, such as `openid`, which mean nothing here. */
export function scopesIn(text: string | null | undefined): string[] {
  const words = text?.split(/[\s,]+/) ?? [];
  return [...SCOPES, OFFLINE].filter((scope) => words.includes(scope));
}

export const namesRights = (scopes: string[]) => SCOPES.some((scope) => scopes.includes(scope));
export const onlyReads = (scopes: string[]) => scopes.includes("read") && !scopes.includes("write");

/** What a key allows of the scopes that were asked for. A client that names no rights gets the key's. */
export function granted(key: Access, asked: string[]): string[] {
  const rights = key.readOnly || onlyReads(asked) ? ["read"] : SCOPES;
  return asked.includes(OFFLINE) ? [...rights, OFFLINE] : rights;
}

/** A later request can give up writing, and gain nothing. */
export function narrowed(scopes: string[], asked: string[]): string[] {
  return onlyReads(asked) ? scopes.filter((scope) => scope !== "write") : scopes;
}
