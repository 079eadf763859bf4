import type { Caller } from "../knowledge/projects/index.ts";
import type { Store } from "../operations/operation.ts";
import type { Service } from "../operations/service.ts";
import type { Past } from "../past/index.ts";
import type { Access } from "./auth/keys.ts";

/** The Hono context of a route. `store`, `service` and `caller` are set only if the route has no `key`. */
export interface Env {
  Bindings: { peer(): string };
  Variables: {
    access: Access;
    /** Open until the route returns. Write through `service`, which enforces read-only keys and rate limits. */
    store: Store;
    service: Service;
    caller: Caller;
    /** Set only for the owner's page, in `inkwell dashboard`. */
    openPast?(): Promise<Past | undefined>;
  };
}
