import OAuth2Server from "@node-oauth/oauth2-server";
import { isOwnResource } from "./addresses.ts";

export const oauthError = (name: string, message: string) =>
  new OAuth2Server.OAuthError(message, { name, code: 400 });

/** Checks what the library does not. */
export function checkedParameters(given: URLSearchParams, issuer: string): Record<string, string> {
  const names = [...given.keys()].filter((name) => name !== "resource");
  if (new Set(names).size < names.length)
    throw oauthError("invalid_request", "A parameter is repeated; send each one once.");
  if (!given.getAll("resource").every((resource) => !resource || isOwnResource(issuer, resource)))
    throw oauthError(
      "invalid_target",
      `The resource is not this server; connect to ${issuer}/mcp, or start the server with the right --public-url.`,
    );
  return Object.fromEntries(given);
}
