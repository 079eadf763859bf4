import { randomBytes } from "node:crypto";
import { InkwellError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { proofOf, tokenOf } from "../../remote/proof.ts";
import { equalInConstantTime } from "./keys.ts";

export const LINK_MINUTES = 5;

const randomText = () => randomBytes(24).toString("base64url");

/**
 * Recognises the user who started a server with the automatic key. That user's clients and browser send a
 * token that lasts for this run. There is no cookie, since a browser would send it to every port of the host.
 */
export class Owner {
  readonly key: string;
  #run = randomText();
  /** The expiry of each unused link, by the hash of its code. */
  readonly #links = new Map<string, number>();

  constructor(key: string) {
    this.key = key;
  }

  prove(url: string, challenge: string): { run: string; proof: string } {
    return { run: this.#run, proof: proofOf(this.key, url, this.#run, challenge) };
  }

  accepts(token: string): boolean {
    return equalInConstantTime(tokenOf(this.key, this.#run), token);
  }

  /** The code is in the fragment, which a browser sends to no server and in no Referer. */
  newLink(url: string, now = Date.now()): string {
    for (const [hash, expiry] of this.#links) if (expiry < now) this.#links.delete(hash);
    const code = randomText();
    this.#links.set(sha256(code), now + LINK_MINUTES * 60_000);
    return `${url}/#login=${code}`;
  }

  /** Trades a link's code for the token, once. */
  redeem(code: string, now = Date.now()): string {
    const expiry = this.#links.get(sha256(code)) ?? -Infinity;
    this.#links.delete(sha256(code));
    if (expiry >= now) return tokenOf(this.key, this.#run);
    throw new InkwellError(
      "unauthorized",
      "This link was used or has expired; get a new one with inkwell dashboard --url <this server>.",
    );
  }

  /** Call it before a port is given up: its next holder may be sent a token while old connections are still open. */
  endRun(): void {
    this.#run = randomText();
    this.#links.clear();
  }
}
