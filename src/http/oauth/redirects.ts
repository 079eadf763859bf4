import { isLoopback } from "../../base/loopback.ts";

/** An app's own scheme: a reversed domain name, as RFC 8252 asks, or that of an editor that has none. */
const APP_SCHEME = /^(?:[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)+|cursor|vscode|vscode-insiders|windsurf|zed):$/;

const isOnLoopback = (url: URL) => url.protocol === "http:" && isLoopback(url.hostname);

/** Whether a code sent there cannot be intercepted, and the address does not disguise its host. */
export function isSafeRedirect(address: string): boolean {
  const url = /^[!-~]+$/.test(address) && !/[#\\]/.test(address) ? URL.parse(address) : null;
  if (!url || url.username || url.password) return false;
  return url.protocol === "https:" || isOnLoopback(url) || APP_SCHEME.test(url.protocol);
}

/** Addresses must be equal, except for the port on loopback, which a program picks anew each time. */
export function isRegistered(address: string, registered: string[]): boolean {
  const comparable = (text: string) =>
    isOnLoopback(new URL(text)) ? text.replace(/^(http:\/\/[^/?]+?):\d+(?=[/?]|$)/, "$1") : text;
  return isSafeRedirect(address) && registered.map(comparable).includes(comparable(address));
}

/** Adds to the address's own query, which stays as it was written. */
export function withAnswer(address: string, answer: Record<string, string | undefined>): string {
  const url = new URL(address);
  const given = Object.entries(answer).filter((pair): pair is [string, string] => pair[1] !== undefined);
  url.search += `${url.search ? "&" : ""}${new URLSearchParams(given)}`;
  return url.href;
}
