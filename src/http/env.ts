import type { Caller } from "../knowledge/caller.ts";
import type { Store } from "../operations/operation.ts";
import type { Service } from "../operations/service.ts";
import type { Access } from "./auth/keys.ts";

/** What a route finds on its context. The admin has no `store`, `service` or `caller`. */
export interface Env {
  Bindings: { peer(): string };
  Variables: {
    access: Access;
    /** Open until the route returns. Write through `service`, which holds a key to its limits. */
    store: Store;
    service: Service;
    caller: Caller;
  };
}
