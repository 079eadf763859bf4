import OAuth2Server from "@node-oauth/oauth2-server";
import type { Context } from "hono";
import { HTTP_STATUS, toFailure } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { isoSecond } from "../../base/time.ts";
import type { Env } from "../env.ts";
import type { ServerState } from "../server-state.ts";
import { clientWithId } from "./clients.ts";
import { consentPage, problemPage } from "./consent-page.ts";
import { checkedParameters, oauthError } from "./parameters.ts";
import { isRegistered, withAnswer } from "./redirects.ts";
import { granted, namesRights, onlyReads, scopesIn } from "./scopes.ts";
import { LIFETIME_SECONDS, newToken } from "./token-files.ts";

/**
 * The authorization endpoint: GET asks for the key, and POST takes the answer. Anyone can register an address,
 * so the browser is sent there only after a click, even with an error.
 */
export async function consent(c: Context<Env>, state: ServerState, issuer: string): Promise<Response> {
  const query = new URL(c.req.url).searchParams;
  const client = clientWithId(query.get("client_id") ?? "");
  if (!client)
    return problemPage(c, "This client is not registered; remove the connection and add it again.");
  const [only, another] = client.redirectUris;
  const returnsTo = query.get("redirect_uri") || (another ? undefined : only);
  if (!returnsTo || !isRegistered(returnsTo, client.redirectUris))
    return problemPage(
      c,
      "The address to return to is not one that this client registered; start again from the client.",
    );
  const back = (answer: Record<string, string>) =>
    withAnswer(returnsTo, { ...answer, state: query.get("state") || undefined, iss: issuer });

  let challenge: string;
  try {
    challenge = challengeOf(checkedParameters(query, issuer));
  } catch (error) {
    if (!(error instanceof OAuth2Server.OAuthError)) throw error;
    return problemPage(c, error.message, back({ error: error.name, error_description: error.message }));
  }

  const named = scopesIn(query.get("scope"));
  const asked = client.onlyReads && !namesRights(named) ? ["read", ...named] : named;
  const question = { name: client.name, returnsTo, issuer, onlyReads: onlyReads(asked) };
  if (c.req.method !== "POST") return consentPage(c, question);
  const form = new URLSearchParams(await c.req.text());
  if (form.has("deny")) return c.redirect(back({ error: "access_denied" }), 303);
  try {
    const code = newToken("code");
    const key = await state.auth.consent(c, form.get("key") ?? "");
    await state.tokens.add(code, key, {
      client: sha256(client.id),
      expires_at: new Date(Date.now() + LIFETIME_SECONDS.code * 1000).toISOString(),
      redirect_uri: query.get("redirect_uri") || undefined,
      code_challenge: challenge,
      scopes: granted(key, asked),
      about: { name: client.name, returns_to: returnsTo, connected_at: isoSecond() },
    });
    await state.tokens.files.sweep();
    return c.redirect(back({ code }), 303);
  } catch (error) {
    const failure = toFailure(error);
    if (failure.code === "io") state.logFailure(c, error);
    if (failure.retry_after) c.header("retry-after", String(failure.retry_after));
    return consentPage(c, { ...question, problem: failure.error }, HTTP_STATUS[failure.code]);
  }
}

/** The library's own `authorize` cannot check a request before the consent, and logs a warning under Bun. */
function challengeOf({ response_type, code_challenge = "", code_challenge_method }: Record<string, string>) {
  if (response_type !== "code")
    throw oauthError("unsupported_response_type", "Only the code flow is offered; send response_type=code.");
  if (code_challenge_method === "S256" && /^[\w-]{43}$/.test(code_challenge)) return code_challenge;
  throw oauthError(
    "invalid_request",
    "This request lacks PKCE with S256; use a client that sends a code_challenge with that method.",
  );
}
