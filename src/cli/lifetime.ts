import { later } from "../base/async.ts";
import { causeOf } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import type { Pasts } from "../operations/past/service.ts";
import type { CheckoutStores } from "../wiring/checkout-stores.ts";

// A delay that lets the MCP handshake go first.
const WARM_UP_AFTER_MS = 50;
const PAST_AFTER_MS = 1000;

/** Reads the folder and builds the index before the first call needs them. */
export function warmUp(stores: CheckoutStores): void {
  later(WARM_UP_AFTER_MS, () =>
    stores
      .use(undefined, ({ knowledge }) => knowledge.refresh().then(() => knowledge.search.update()))
      .catch((error) => stderrLog("warn", "The store could not be opened", causeOf(error))),
  );
}

/** The same for the past, once the entries have had their turn. */
export function warmUpPast(pasts: Pasts, folder: string): void {
  later(PAST_AFTER_MS, () =>
    pasts
      .of(folder)
      .then((past) => past?.warmUp())
      .catch((error) => stderrLog("warn", "The past could not be read", causeOf(error))),
  );
}

/** Resolves on SIGTERM or SIGINT. The same signal again ends the process at once. */
export function untilSignal(): Promise<unknown> {
  return new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
}
