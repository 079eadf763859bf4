import { createHmac, randomBytes } from "node:crypto";
import { type Access, equalInConstantTime, type Keys } from "./keys.ts";
import { Logouts } from "./logouts.ts";

export const SESSION_SECONDS = 7 * 86_400;
const TOKEN = /^(([\w-]*)\.(\d{1,14})\.[\w-]+)\.([\w-]+)$/;

/** Why a token is refused. A replaced key, or a revoked read-only one, leaves no trace, so it is only "gone". */
export type SessionEnd = "session_ended" | "key_revoked" | "key_gone";

/**
 * Session tokens, `<team>.<expiry>.<nonce>.<signature>`. Each is signed with the hash of the key
 * that logged in, so any replica can verify it, and revoking the key invalidates it.
 */
export class Sessions {
  readonly #keys: Keys;
  readonly #logouts: Logouts;

  constructor(keys: Keys, dataPath: string) {
    this.#keys = keys;
    this.#logouts = new Logouts(dataPath);
  }

  start(access: Access): string {
    const expiry = Date.now() + SESSION_SECONDS * 1000;
    const claim = `${access.team ?? ""}.${expiry}.${randomBytes(12).toString("base64url")}`;
    return `${claim}.${this.#sign(claim, access)}`;
  }

  async accessOf(token: string): Promise<Access | SessionEnd> {
    const [, claim, team, expiry, signature = ""] = TOKEN.exec(token) ?? [];
    if (!claim || Number(expiry) < Date.now()) return "session_ended";
    const hasSigned = (access: Access) => equalInConstantTime(this.#sign(claim, access), signature);
    const access = (await this.#keys.of(team)).find(hasSigned);
    if (access) return this.#logouts.has(token, Number(expiry)) ? "session_ended" : access;
    return (await this.#keys.revokedOf(team)).some(hasSigned) ? "key_revoked" : "key_gone";
  }

  /** Takes a token that `accessOf` accepts. */
  end(token: string): Promise<void> {
    return this.#logouts.add(token, Number(TOKEN.exec(token)?.[3]));
  }

  #sign(claim: string, { keyHash }: Access): string {
    return createHmac("sha256", this.#keys.pepper + keyHash)
      .update(claim)
      .digest("base64url");
  }
}
