import type { Context } from "hono";
import { InkwellError } from "../../base/errors.ts";
import { stderrLog } from "../../base/log.ts";
import type { Env } from "../env.ts";
import { jsonOf, type Route } from "../route.ts";
import type { ServerState } from "../server-state.ts";
import { connectionsIn } from "./connections.ts";

export function connectionRoutes({ tokens, streams }: ServerState): Route[] {
  /** The admin has every team's, a full key its team's, and a read-only key those that it connected. */
  function connectionsOf({ var: { access } }: Context<Env>) {
    if (access.isClient)
      throw new InkwellError("forbidden", "A connected client cannot manage clients; send the key itself.");
    return connectionsIn(tokens.files, async (record) => {
      const isOwn = record.team === access.team && (!access.readOnly || record.sealed_by?.read_only === true);
      return (access.role === "admin" ? Boolean(record.team) : isOwn) && tokens.mayWork(record);
    });
  }
  return [
    {
      method: "get",
      path: "/api/clients",
      summary: "List the clients that are connected with OAuth",
      key: "any",
      handle: async (c) => c.json(await connectionsOf(c).list()),
    },
    {
      method: "post",
      path: "/api/clients/:id/disconnect",
      summary: "End one client's tokens and streams",
      key: "any",
      async handle(c) {
        // Refuses a form, which any page can post.
        await jsonOf(c);
        const answer = await connectionsOf(c).disconnect(c.req.param("id") ?? "");
        const { id, team } = answer.disconnected;
        stderrLog("info", "A client was disconnected", { id, team });
        await streams.check();
        return c.json(answer);
      },
    },
  ];
}
