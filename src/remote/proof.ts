import { createHmac } from "node:crypto";
import { hostname } from "node:os";

// How a client and a loopback server show each other that they know the automatic key, without sending it.
// `run` is a random name that a server takes each time it starts.

export const PROOF_PATH = "/auth/proof";
export const LINK_PATH = "/auth/link";
export const TOKEN_HEADER = "inkwell-token";

const sign = (key: string, ...parts: string[]) =>
  createHmac("sha256", key).update(JSON.stringify(parts)).digest("base64url");

/**
 * The server's answer to a challenge. It covers the address that the server listens on, so a listener elsewhere
 * cannot pass it on as its own, and the machine, since several may share a home folder.
 */
export function proofOf(key: string, url: string, run: string, challenge: string): string {
  return sign(key, "proof", hostname(), new URL(url).origin, run, challenge);
}

/** What a client sends in place of the key. It is of no use to whoever takes the port once that run has ended. */
export function tokenOf(key: string, run: string): string {
  return sign(key, "token", run);
}
