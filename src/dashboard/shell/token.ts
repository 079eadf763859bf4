import { store, stored } from "../storage.ts";

// The token that a login link gave. Local storage belongs to one port, unlike a cookie.

/** Set only if local storage refused it. */
let unsaved: string | undefined;

export function keepToken(token: string): void {
  unsaved = store("token", token) ? undefined : token;
}

export function tokenHeaders(): Record<string, string> {
  const token = unsaved ?? stored<string>("token");
  return token ? { "inkwell-token": token } : {};
}
