import type { Context } from "hono";
import { parseArguments, required, text } from "../../operations/parameters.ts";
import type { Env } from "../env.ts";
import { jsonOf, mediaTypeOf, type Route } from "../route.ts";
import type { Authenticator } from "./authenticator.ts";
import type { Access } from "./keys.ts";

const LOG_IN = { key: required(text("An API key, a team's key or the admin key")) };

const isForm = (c: Context<Env>) => mediaTypeOf(c) === "application/x-www-form-urlencoded";
const sessionOf = ({ role, team, readOnly }: Access) => ({ role, team, read_only: readOnly });

export type Session = ReturnType<typeof sessionOf>;

export const homeOf = ({ role }: Access) => (role === "admin" ? "/admin" : "/");

export function sessionRoutes(auth: Authenticator): Route[] {
  return [
    {
      method: "post",
      path: "/login",
      summary: "Trade a key for a cookie",
      description: "A form with the field key works too, and is answered with a redirect.",
      key: "none",
      body: LOG_IN,
      async handle(c) {
        const given = isForm(c)
          ? { key: new URLSearchParams(await c.req.text()).get("key") }
          : await jsonOf(c);
        const access = await auth.logIn(c, parseArguments("login", LOG_IN, given).key);
        return isForm(c) ? c.redirect(homeOf(access), 303) : c.json(sessionOf(access));
      },
    },
    {
      method: "post",
      path: "/logout",
      summary: "End the cookie's session",
      key: "none",
      async handle(c) {
        await auth.logOut(c);
        return isForm(c) ? c.redirect("/login", 303) : c.json({ success: true });
      },
    },
    {
      method: "get",
      path: "/api/session",
      summary: "What this key or cookie may do",
      key: "any",
      handle: (c) => c.json(sessionOf(c.var.access)),
    },
  ];
}
