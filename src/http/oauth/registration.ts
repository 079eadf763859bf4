import { randomBytes } from "node:crypto";
import type { OAuthClientInformationFull } from "@modelcontextprotocol/server";
import type { Context } from "hono";
import { InkwellError, invalid } from "../../base/errors.ts";
import type { Env } from "../env.ts";
import { jsonOf } from "../route.ts";
import { AUTH_METHODS, GRANT_TYPES, LONGEST_ID, newClient } from "./clients.ts";
import { isSafeRedirect } from "./redirects.ts";
import { onlyReads, scopesIn } from "./scopes.ts";

const badRedirect = (message: string) =>
  new InkwellError("invalid", message, { oauthCode: "invalid_redirect_uri" });

/** Dynamic client registration (RFC 7591). Fields that name a logo, keys or other URLs are ignored. */
export async function register(c: Context<Env>): Promise<Response> {
  try {
    return c.json(registered(await jsonOf(c)), 201);
  } catch (error) {
    if (!(error instanceof InkwellError)) throw error;
    const code = error.details.oauthCode ?? "invalid_client_metadata";
    return c.json({ error: code, error_description: error.message }, 400);
  }
}

function registered(given: Record<string, unknown>): OAuthClientInformationFull {
  const { redirect_uris: uris } = given;
  const [name, method] = [given.client_name ?? "", given.token_endpoint_auth_method ?? "none"];
  const isSafe = (uri: unknown) => typeof uri === "string" && isSafeRedirect(uri);
  if (!Array.isArray(uris) || uris.length === 0 || !uris.every(isSafe))
    throw badRedirect(
      "redirect_uris is missing or unsafe; list addresses with https, http on loopback or an app's scheme such as com.example.app, without a fragment or password.",
    );
  if (typeof name !== "string") throw invalid("client_name is not text; send a string.");
  if (typeof method !== "string" || !AUTH_METHODS.includes(method))
    throw invalid(`This token_endpoint_auth_method is not offered; use one of ${AUTH_METHODS.join(", ")}.`);
  for (const [field, needed] of Object.entries({ grant_types: "authorization_code", response_types: "code" }))
    if (![given[field] ?? needed].flat().includes(needed))
      throw invalid(`Only the code flow is offered; add ${needed} to ${field}.`);

  const secret = method === "none" ? undefined : randomBytes(32).toString("base64url");
  const scopes = scopesIn(typeof given.scope === "string" ? given.scope : "");
  const client = newClient(name, uris, onlyReads(scopes), secret);
  if (client.id.length > LONGEST_ID)
    throw badRedirect("redirect_uris is too long; keep it within 2,000 characters.");
  return {
    client_id: client.id,
    client_id_issued_at: Math.floor(Date.now() / 1000),
    ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
    client_name: client.name || undefined,
    redirect_uris: uris,
    scope: scopes.join(" ") || undefined,
    token_endpoint_auth_method: method,
    grant_types: GRANT_TYPES,
    response_types: ["code"],
  };
}
