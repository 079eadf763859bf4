import type { Context } from "hono";
import { InkwellError, ignoring, invalid } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { stderrLog } from "../../base/log.ts";
import { choice, flag, list, parseArguments, required, text } from "../../operations/parameters.ts";
import { refuseOtherKeys, teamAdmin } from "../../teams/admin.ts";
import { LIVE_KEYS } from "../../teams/live-keys.ts";
import type { TeamRegistry } from "../../teams/registry.ts";
import type { Env } from "../env.ts";
import { jsonOf, mediaTypeOf, type Route } from "../route.ts";
import type { ServerState } from "../server-state.ts";

const NEW_TEAM = { name: required(text("Up to 64 of a-z, 0-9, - and _")) };
const WHICH_KEY = {
  read_only: flag("Only the team's read-only key"),
  expected_keys: choice(LIVE_KEYS, "Refuse unless these are the keys that work now"),
};
const KEYS = { keys: required(list("Teams' keys")) };
const KEY_ACTIONS = {
  rotate: { summary: "Give a team a new key in place of the old one", logged: "A key was replaced" },
  revoke: {
    summary: "End a team's keys, cookies and streams; its entries stay",
    logged: "A key was revoked",
  },
};
const FORM_TYPES = ["application/x-www-form-urlencoded", "multipart/form-data"];

/** The start of a route's path, and how its body is read. */
interface Style {
  prefix: string;
  description?: string;
  read(c: Context<Env>): Promise<Record<string, unknown>>;
}

const API: Style = { prefix: "/admin/api", read: jsonOf };
/** Where the admin page of the earlier Python server posted. */
const FORM: Style = { prefix: "/admin", description: "It also takes a form.", read: formOrJsonOf };

async function formOrJsonOf(c: Context<Env>): Promise<Record<string, unknown>> {
  // Any page can post a form. The SameSite cookie and the check of Origin stop it, and this does if Origin is stripped.
  if (/-site$/.test(c.req.header("sec-fetch-site") ?? ""))
    throw new InkwellError("forbidden", "Another site's page may not manage teams; use /admin.");
  if (!FORM_TYPES.includes(mediaTypeOf(c) ?? "")) return jsonOf(c);
  const form = await c.req.parseBody().catch(ignoring(TypeError));
  if (form) return form;
  throw invalid("The form cannot be read; send it URL-encoded, such as name=platform.");
}

export function adminRoutes(state: ServerState, registry: TeamRegistry): Route[] {
  const admin = teamAdmin(registry);
  const addRoute = ({ prefix, description, read }: Style): Route => ({
    method: "post",
    path: `${prefix}/teams`,
    summary: "Add a team; its api_key is shown this once",
    description,
    key: "admin",
    body: NEW_TEAM,
    async handle(c) {
      const team = await admin.add(parseArguments("add-team", NEW_TEAM, await read(c)).name);
      stderrLog("info", "A team was added", { team: team.name });
      return c.json(team);
    },
  });
  const keyRoute = (action: keyof typeof KEY_ACTIONS, { prefix, description, read }: Style): Route => ({
    method: "post",
    path: `${prefix}/teams/:name/${action}`,
    summary: KEY_ACTIONS[action].summary,
    description,
    key: "admin",
    body: WHICH_KEY,
    async handle(c) {
      const { read_only = false, expected_keys } = parseArguments(action, WHICH_KEY, await read(c));
      const name = c.req.param("name") ?? "";
      if (expected_keys) await refuseOtherKeys(registry, name, expected_keys);
      const team = await admin[action](name, read_only);
      stderrLog("info", KEY_ACTIONS[action].logged, { team: team.name, read_only });
      await state.streams.check();
      return c.json(team);
    },
  });
  return [
    {
      method: "get",
      path: "/admin/api/teams",
      summary: "List the teams",
      key: "admin",
      handle: async (c) => c.json(await admin.list()),
    },
    {
      method: "post",
      path: "/admin/api/check-keys",
      summary: "Say which of these keys have ended",
      key: "admin",
      body: KEYS,
      async handle(c) {
        const ended: string[] = [];
        for (const key of parseArguments("check-keys", KEYS, await jsonOf(c)).keys)
          if (typeof (await state.keys.withHash(sha256(key))) !== "object") ended.push(key);
        return c.json({ ended });
      },
    },
    addRoute(API),
    keyRoute("rotate", API),
    keyRoute("revoke", API),
    addRoute(FORM),
    keyRoute("revoke", FORM),
  ];
}
