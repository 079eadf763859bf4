import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { InkwellError, ioError, toFailure, toolError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { clip } from "../../base/text.ts";
import { TOKEN_HEADER } from "../../remote/proof.ts";
import type { Settings } from "../../settings/settings.ts";
import { EXPECTED_TEAM, THE_ADMIN } from "../../teams/expected-team.ts";
import type { Env } from "../env.ts";
import { kindOf } from "../oauth/token-files.ts";
import type { Tokens } from "../oauth/tokens.ts";
import { RateLimit } from "../rate-limit.ts";
import { type Access, equalInConstantTime, type Keys, OPEN, STRONG_KEY_LENGTH } from "./keys.ts";
import { LoginThrottle } from "./login-throttle.ts";
import type { Owner } from "./owner.ts";
import { SESSION_SECONDS, type SessionEnd, Sessions } from "./sessions.ts";

const COOKIE = "inkwell_session";
/** The limit for each key, since every consent and log-out takes disk space, even with a read-only key. */
const RECORDS_A_MINUTE = 120;

const SESSION_ENDS: Record<SessionEnd, [problem: string, advice: string]> = {
  session_ended: ["The session has ended", "log in again"],
  key_revoked: ["The session's key was revoked", "ask the server's admin for a new one"],
  key_gone: [
    "The session's key was replaced or revoked, or the server's keys have changed",
    "log in with a current key",
  ],
};

const unauthorized = (problem: string, advice: string) => toolError("unauthorized", problem, advice);
const bearerOf = (c: Context<Env>) => /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];

/** Authenticates a request by its bearer key, OAuth token, session cookie or owner's token. */
export class Authenticator {
  readonly #keys: Keys;
  readonly #tokens: Tokens;
  readonly #owner: Owner | undefined;
  readonly #sessions: Sessions;
  readonly #records = new RateLimit(RECORDS_A_MINUTE);
  readonly #throttle: LoginThrottle;
  readonly #cookie;

  constructor(keys: Keys, tokens: Tokens, { dataPath, loginLimit, publicUrl }: Settings, owner?: Owner) {
    this.#owner = owner;
    this.#keys = keys;
    this.#tokens = tokens;
    this.#sessions = new Sessions(keys, dataPath);
    this.#throttle = new LoginThrottle(loginLimit);
    const secure = publicUrl?.startsWith("https:");
    this.#cookie = { httpOnly: true, sameSite: "Strict", path: "/", secure } as const;
  }

  /** Tabs share one cookie, so each names the team that it shows, and is refused any other. */
  async identify(c: Context<Env>): Promise<Access> {
    const [access, expected] = [await this.#accessOf(c), c.req.header(EXPECTED_TEAM)];
    const holder = access.role === "admin" ? THE_ADMIN : access.team;
    if (!expected || expected === holder) return access;
    throw new InkwellError(
      "forbidden",
      `Another tab has logged in as ${holder ?? "someone else"}; log in there as ${clip(expected, 64)} again to go on here, or reload this page.`,
      { is_other_team: true },
    );
  }

  async #accessOf(c: Context<Env>): Promise<Access> {
    const key = bearerOf(c);
    if (!this.#keys.areSet) return this.#asOwner(key, c.req.header(TOKEN_HEADER));
    if (key && kindOf(key)) return this.#withToken(key);
    // Headers arrive as Latin-1, whatever was sent.
    if (key) return this.#withKey(c, Buffer.from(key, "latin1").toString(), false);
    const token = getCookie(c, COOKIE);
    if (!token) throw unauthorized("This server needs a key", "send it as Authorization: Bearer <key>");
    // A token with no team is signed with the server's own key, so forging one is a guess at that key.
    if (token.startsWith(".")) await this.#throttle.delay(c.env.peer());
    const access = await this.#sessions.accessOf(token);
    if (typeof access === "object") return access;
    this.#throttle.failed(c.env.peer(), sha256(token));
    throw toolError("unauthorized", ...SESSION_ENDS[access], { reason: access });
  }

  /** Returns a check, for long-lived streams, that the request's key, token or session is still valid. */
  revalidatorOf(c: Context<Env>): () => Promise<boolean> {
    const { access } = c.var;
    if (access.role === "open") return async () => true;
    const [bearer, cookie = ""] = [bearerOf(c), getCookie(c, COOKIE)];
    if (!bearer) return async () => typeof (await this.#sessions.accessOf(cookie)) === "object";
    if (kindOf(bearer)) return async () => Boolean(await this.#tokens.find("access", bearer));
    return () => this.#keys.isStillValid(access);
  }

  /** Checks the key that someone typed on the consent page. */
  async consent(c: Context<Env>, key: string): Promise<Access> {
    const access = await this.#withKey(c, key, true);
    if (access.role === "admin")
      throw new InkwellError("forbidden", "The admin key opens no team's entries; enter the team's key.");
    this.#admitRecord(access);
    return access;
  }

  async logIn(c: Context<Env>, key: string): Promise<Access> {
    if (!this.#keys.areSet) return this.#asOwner(key);
    const access = await this.#withKey(c, key, true);
    setCookie(c, COOKIE, this.#sessions.start(access), { ...this.#cookie, maxAge: SESSION_SECONDS });
    return access;
  }

  async logOut(c: Context<Env>): Promise<void> {
    const token = getCookie(c, COOKIE) ?? "";
    const access = await this.#sessions.accessOf(token);
    if (typeof access === "object") this.#admitRecord(access);
    // The browser loses its cookie in any case, or nobody could leave a server whose disk is read-only.
    deleteCookie(c, COOKIE, this.#cookie);
    if (typeof access !== "object") return;
    await this.#sessions.end(token).catch((error) => {
      throw ioError(
        `This browser has dropped its cookie, but a copy would still work. ${toFailure(error).error}`,
      );
    });
  }

  #admitRecord({ keyHash }: Access): void {
    const seconds = this.#records.take(keyHash);
    if (seconds === 0) return;
    const message = `This key has connected or logged out ${RECORDS_A_MINUTE} times in a minute; try again in ${seconds} s.`;
    throw new InkwellError("rate_limited", message, { retry_after: seconds });
  }

  /** Not throttled: neither the automatic key nor its token can be guessed. */
  #asOwner(key = "", token = ""): Access {
    const owner = this.#owner;
    if (!owner || owner.accepts(token) || equalInConstantTime(owner.key, key.trim())) return OPEN;
    throw unauthorized(
      "This server answers only the user who started it",
      "connect with inkwell --url, or send its key, by default in ~/.inkwell/auth/key, as Authorization: Bearer <key>",
    );
  }

  /** Not throttled: a token cannot be guessed, and a client refreshes an expired one only after a 401. */
  async #withToken(token: string): Promise<Access> {
    const found = await this.#tokens.find("access", token);
    if (found) return found.access;
    throw unauthorized(
      "This token has expired, its client was disconnected, or its key was replaced or revoked",
      "refresh it, or connect again",
    );
  }

  async #withKey(c: Context<Env>, key: string, isLogIn: boolean): Promise<Access> {
    if (key.trim().length < STRONG_KEY_LENGTH) await this.#throttle.delay(c.env.peer());
    const hash = sha256(key.trim());
    const access = await this.#keys.withHash(hash);
    if (access === "revoked")
      throw unauthorized("This key was revoked", "ask the server's admin for a new one");
    if (access) return access;
    this.#throttle.failed(c.env.peer(), isLogIn ? undefined : hash);
    throw unauthorized(
      "This key is not valid",
      "check it, and if it was replaced or revoked, ask the server's admin for a new one",
    );
  }
}
