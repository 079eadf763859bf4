import { createHash } from "node:crypto";
import OAuth2Server from "@node-oauth/oauth2-server";
import type { Context } from "hono";
import { toFailure } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import type { Env } from "../env.ts";
import type { ServerState } from "../server-state.ts";
import { acceptsSecret, type Client, clientWithId, GRANT_TYPES } from "./clients.ts";
import { checkedParameters, oauthError } from "./parameters.ts";
import { granted, narrowed, scopesIn } from "./scopes.ts";
import { grantOf, type Kind, LIFETIME_SECONDS, newToken } from "./token-files.ts";
import type { Tokens } from "./tokens.ts";

/**
 * A repeat this soon is no sign of theft. Clients retry, and refresh once for each window and parallel call; the
 * official ones drop their tokens if one is refused.
 */
const REPEAT_SECONDS = 120;

/** The library's "user". */
type Holder = { record: NonNullable<Awaited<ReturnType<Tokens["find"]>>>; presented: string };
type Model = Partial<OAuth2Server.AuthorizationCodeModel & OAuth2Server.RefreshTokenModel>;

/** The token endpoint: trades a code or a refresh token for new tokens. */
export async function exchange(c: Context<Env>, state: ServerState, issuer: string): Promise<Response> {
  const response = new OAuth2Server.Response();
  try {
    // The library would refuse a scope that the client was not given, where it should just not get it.
    const { scope, ...body } = checkedParameters(new URLSearchParams(await c.req.text()), issuer);
    const request = new OAuth2Server.Request({ method: "POST", headers: c.req.header(), query: {}, body });
    await new OAuth2Server({
      model: modelOf(state.tokens, body, scopesIn(scope)) as OAuth2Server.RefreshTokenModel,
      accessTokenLifetime: LIFETIME_SECONDS.access,
      refreshTokenLifetime: LIFETIME_SECONDS.refresh,
      requirePKCE: true,
      // `getClient` asks for the secret of a client that has one.
      requireClientAuthentication: { authorization_code: false, refresh_token: false },
    }).token(request, response);
    return c.json(response.body, 200, response.headers);
  } catch (error) {
    if (error instanceof OAuth2Server.OAuthError && error.code < 500) {
      const status = error.code === 401 ? 401 : 400;
      return c.json({ error: error.name, error_description: error.message }, status, response.headers);
    }
    const cause = (error instanceof OAuth2Server.OAuthError && error.inner) || error;
    state.logFailure(c, cause);
    return c.json({ error: "server_error", error_description: toFailure(cause).error }, 500);
  }
}

function modelOf(tokens: Tokens, body: Record<string, string>, asked: string[]): Model {
  const { files } = tokens;
  const gone = (what: string) =>
    oauthError(
      "invalid_grant",
      `This ${what} is unknown, used or expired, its client was disconnected, or its key was replaced or revoked; connect again.`,
    );
  let client: Client & OAuth2Server.Client;

  async function find(kind: Kind, presented: string) {
    const record = await tokens.find(kind, presented);
    if (record?.client !== sha256(client.id)) throw gone(kind === "code" ? kind : "token");
    return { record, user: { record, presented } satisfies Holder };
  }

  return {
    async getClient(id, secret) {
      const found = clientWithId(id);
      if (!found || !acceptsSecret(found, secret))
        throw new OAuth2Server.InvalidClientError("The client's id or secret is wrong; register again.");
      client = { ...found, grants: GRANT_TYPES };
      return client;
    },

    async getAuthorizationCode(authorizationCode) {
      const { record, user } = await find("code", authorizationCode);
      // The library would call this `invalid_request`, which does not make a client start again.
      if (record.redirect_uri && body.redirect_uri && record.redirect_uri !== body.redirect_uri)
        throw oauthError(
          "invalid_grant",
          "This code was sent to another address; send the same redirect_uri.",
        );
      return {
        authorizationCode,
        client,
        user,
        expiresAt: new Date(record.expires_at),
        redirectUri: record.redirect_uri ?? "",
        codeChallenge: record.code_challenge,
        codeChallengeMethod: "S256",
      };
    },

    async revokeAuthorizationCode({ authorizationCode, codeChallenge }) {
      if (await files.use(authorizationCode)) return true;
      // Someone who has only seen the code must not be able to disconnect the client.
      if (
        createHash("sha256")
          .update(body.code_verifier ?? "")
          .digest("base64url") === codeChallenge
      )
        await files.endGrant(grantOf(authorizationCode));
      throw gone("code");
    },

    async getRefreshToken(refreshToken) {
      return { refreshToken, client, user: (await find("refresh", refreshToken)).user };
    },

    async revokeToken({ refreshToken }) {
      if ((await files.use(refreshToken)) || files.secondsSinceUse(refreshToken) < REPEAT_SECONDS)
        return true;
      await files.endGrant(grantOf(refreshToken));
      throw gone("token");
    },

    generateAccessToken: async (_, user) => newToken("access", user.presented),
    generateRefreshToken: async (_, user) => newToken("refresh", user.presented),

    async saveToken(token, _, user) {
      const { record, presented } = user as Holder;
      const { key, scopes: held = granted(key, []) } = record;
      const about = record.about ?? { name: client.name, returns_to: client.redirectUris.join(" ") };
      const scope = narrowed(held, asked);
      const save = (text: string, expiry: Date, scopes: string[]) =>
        tokens.add(text, key, { client: record.client, expires_at: expiry.toISOString(), scopes, about });
      await save(token.accessToken, token.accessTokenExpiresAt, scope);
      // A refresh that asks for less narrows only its access token (RFC 6749, section 6).
      await save(token.refreshToken, token.refreshTokenExpiresAt, record.code_challenge ? scope : held);
      // Deleting the folder must also disconnect a client that was refreshing just then.
      if (!files.isUsed(presented)) throw gone("token");
      return { ...token, accessToken: token.accessToken, client, user, scope };
    },
  };
}
