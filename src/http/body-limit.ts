import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { LIMITS, requestTooLarge } from "../base/limits.ts";
import type { Env } from "./env.ts";

const check = bodyLimit({
  maxSize: LIMITS.requestBytes,
  onError() {
    throw requestTooLarge();
  },
});

export async function limitBody(c: Context<Env>): Promise<void> {
  // Hono's check touches the body's stream, which costs more than a search does.
  const declared = c.req.header("transfer-encoding") ? undefined : c.req.header("content-length");
  if (!(Number(declared) <= LIMITS.requestBytes)) await check(c, async () => {});
}
