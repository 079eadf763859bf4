import { parseArguments, required, text } from "../../operations/parameters.ts";
import { LINK_PATH, PROOF_PATH } from "../../remote/proof.ts";
import { jsonOf, queryOf, type Route } from "../route.ts";
import type { Owner } from "./owner.ts";

const CHALLENGE = { challenge: required(text("Random text")) };
const CODE = { code: required(text("The code in a login link")) };

/** `url` is the address that this listener is bound to. The Host header would not do, since a relay chooses it. */
export function ownerRoutes(owner: Owner, url: () => string): Route[] {
  return [
    {
      method: "get",
      path: PROOF_PATH,
      summary: "Show that this server knows the automatic key",
      key: "none",
      handle: (c) => c.json(owner.prove(url(), queryOf(c, CHALLENGE).challenge)),
    },
    {
      method: "post",
      path: LINK_PATH,
      summary: "Make a link that logs a browser in once",
      key: "any",
      handle: (c) => c.json({ link: owner.newLink(url()) }),
    },
    {
      method: "post",
      path: "/auth/token",
      summary: "Trade a link's code for a token",
      key: "none",
      handle: async (c) =>
        c.json({ token: owner.redeem(parseArguments("login", CODE, await jsonOf(c)).code) }),
    },
  ];
}
