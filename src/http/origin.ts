import type { MiddlewareHandler } from "hono";
import { InkwellError } from "../base/errors.ts";
import { isLoopback } from "../base/loopback.ts";
import type { Env } from "./env.ts";

/**
 * Rejects cross-origin requests. `checksHost` guards a loopback server against DNS rebinding: a site
 * can point its own name at 127.0.0.1, and its requests then have a matching origin.
 */
export function sameOriginOnly(checksHost: boolean, publicUrl?: string): MiddlewareHandler<Env> {
  const published = publicUrl ? new URL(publicUrl) : undefined;
  const isOurs = (origin: URL | null, host: string) => {
    if (!origin || !/^https?:$/.test(origin.protocol)) return false;
    const here = URL.parse(`${origin.protocol}//${host}`);
    if (origin.origin === published?.origin || origin.host === here?.host) return true;
    return origin.port === here?.port && isLoopback(origin.hostname) && isLoopback(here.hostname);
  };
  return (c, next) => {
    const host = c.req.header("host") ?? new URL(c.req.url).host;
    const hostname = host.replace(/:\d*$/, "").toLowerCase();
    if (checksHost && !isLoopback(hostname) && hostname !== published?.hostname) {
      throw new InkwellError(
        "forbidden",
        "This Host is not the server's; use localhost, or start the server with INKWELL_API_KEY or --public-url.",
      );
    }
    const origin = c.req.header("origin");
    if (origin !== undefined && !isOurs(URL.parse(origin), host)) {
      throw new InkwellError(
        "forbidden",
        "Pages of another Origin may not call this server; behind a proxy, start it with --public-url.",
      );
    }
    return next();
  };
}
