import type { Context, Hono } from "hono";
import { InkwellError, isError, toFailure } from "../../base/errors.ts";
import type { Access } from "../auth/keys.ts";
import { homeOf } from "../auth/routes.ts";
import type { Env } from "../env.ts";
import type { ServerState } from "../server-state.ts";
import { assetHandler } from "./assets.ts";
import { page } from "./shell.ts";

const VIEWS = ["/", "/new", "/entries/:id/:view?", "/graph", "/review/:tab?", "/analytics", "/clients"];

function loginPath(next: string, why: unknown): string {
  const query = new URLSearchParams({
    ...(next !== "/" && { next }),
    ...(typeof why === "string" && { why }),
  });
  return query.size ? `/login?${query}` : "/login";
}

export function mountPages(app: Hono<Env>, { auth, keys, owner, stores }: ServerState): void {
  /** With `why` if the browser's session has ended, for the login page to explain. */
  const visitor = (c: Context<Env>): Promise<{ access?: Access; why?: unknown }> =>
    auth.identify(c).then(
      (access) => ({ access }),
      (error) => {
        if (!isError(error, "unauthorized")) throw error;
        return { why: toFailure(error).reason };
      },
    );

  app.get("/static/:name", assetHandler());
  app.on("GET", VIEWS, async (c) => {
    // The owner's token is in the page's storage, so only the page's own requests carry it.
    if (owner) return page(c, "app");
    const { access, why } = await visitor(c);
    if (access) return access.role === "admin" ? c.redirect(homeOf(access)) : page(c, "app");
    // A cross-site link omits the SameSite cookie. Serve the empty shell; its own requests will carry it.
    if (c.req.header("sec-fetch-site") === "cross-site") return page(c, "app");
    const { pathname, search } = new URL(c.req.url);
    return c.redirect(loginPath(pathname + search, why));
  });
  app.get("/login", (c) =>
    owner ? page(c, "link-login") : keys.areSet ? page(c, "login") : c.redirect("/"),
  );
  if (!stores.registry) return;
  app.get("/admin", async (c) => {
    const { access, why } = await visitor(c);
    if (access?.role === "admin") return page(c, "admin");
    if (c.req.header("accept")?.includes("text/html")) return c.redirect(loginPath("/", why));
    throw new InkwellError("unauthorized", "This page is the admin's; log in with the admin key at /login.");
  });
}
