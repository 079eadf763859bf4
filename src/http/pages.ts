import type { Context, Hono } from "hono";
import { InkwellError } from "../base/errors.ts";
import { homeOf } from "./auth/routes.ts";
import type { Env } from "./env.ts";
import type { Site } from "./site.ts";

const dashboardPage = (c: Context<Env>, page: "app" | "login" | "admin") => c.text(`Inkwell: ${page}`);

/** The dashboard's pages. Whoever is not logged in is sent to do so. */
export function mountPages(app: Hono<Env>, { gate, keys, stores }: Site): void {
  const visitor = (c: Context<Env>) =>
    gate.identify(c).catch((error) => {
      if (error instanceof InkwellError && error.code === "unauthorized") return undefined;
      throw error;
    });

  app.get("/", async (c) => {
    const access = await visitor(c);
    if (!access) return c.redirect("/login");
    return access.role === "admin" ? c.redirect(homeOf(access)) : dashboardPage(c, "app");
  });
  app.get("/login", (c) => (keys.areRequired ? dashboardPage(c, "login") : c.redirect("/")));
  if (!stores.registry) return;
  app.get("/admin", async (c) => {
    if ((await visitor(c))?.role === "admin") return dashboardPage(c, "admin");
    if (c.req.header("accept")?.includes("text/html")) return c.redirect("/login");
    throw new InkwellError("unauthorized", "This page is the admin's; log in with the admin key at /login.");
  });
}
