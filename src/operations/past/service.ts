import { isObject } from "../../base/json.ts";
import { BUILT_IN_SCHEMA } from "../../entry/schema.ts";
import type { Past } from "../../past/index.ts";
import { isRef } from "../../past/refs.ts";
import { learn } from "../learn.ts";
import { type ResultFor, type Service, toolOf } from "../service.ts";
import type { Call } from "./call.ts";
import { briefWithPast, learnFromPast, rememberWithPast } from "./learning.ts";
import { recallRef } from "./recall.ts";
import { relevantWithPast } from "./relevant.ts";
import { searchWithPast } from "./search.ts";

/** Gives each checkout's past. */
export interface Pasts {
  of(checkout: string): Promise<Past | undefined>;
  /** A server answers without the past rather than wait long for it. */
  isServer: boolean;
  close(): Promise<void>;
}

const WAIT_MS = { server: 1000, hook: 400 };

const HANDLERS = new Map<string, (call: Call) => Promise<object>>([
  ["search", searchWithPast],
  ["relevant", relevantWithPast],
  ["brief", briefWithPast],
  ["learn", learnFromPast],
  ["remember", rememberWithPast],
  ["recall", (call) => (isRef(call.given.entry_id) ? recallRef(call) : passOn("recall", call))],
  ["rebuild", rebuildWithPast],
]);

/**
 * Adds the past to a service of entries. Only what runs on the user's own machine and for that user does so: stdio,
 * commands, hooks and the library. No network server has it, so no operation can give it away there.
 */
export function withPast(entries: Service, pasts: Pasts): Service {
  return {
    tools: async () => [...(await entries.tools()), toolOf(learn, BUILT_IN_SCHEMA)],
    async call<Name extends string>(name: Name, args: unknown, caller: Call["caller"]) {
      const [handler, given, checkout] = [HANDLERS.get(name), args ?? {}, caller.project?.checkout];
      if (!handler || !isObject(given)) return entries.call<string>(name, args, caller) as ResultFor<Name>;
      const waitMs = caller.staysInProject ? WAIT_MS.hook : pasts.isServer ? WAIT_MS.server : undefined;
      const past = async () => (checkout ? pasts.of(checkout) : undefined);
      return (await handler({ given, caller, entries, past, waitMs })) as ResultFor<Name>;
    },
    close: () => pasts.close().finally(() => entries.close()),
  };
}

const passOn = (name: string, { entries, given, caller }: Call) => entries.call(name, given, caller);

/** A server makes the past's vectors in the background, and a command only here. */
async function rebuildWithPast(call: Call): Promise<object> {
  const result = await passOn("rebuild", call);
  if (call.waitMs === undefined) await (await call.past())?.embedAll();
  return result;
}
