import { later } from "../base/async.ts";
import { InkwellError, messageOf } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { serveOverStdio } from "../mcp/stdio.ts";
import { localService } from "../operations/service.ts";
import { localCaller } from "../wiring/service.ts";
import { openStore } from "../wiring/store.ts";
import type { Invocation } from "./command.ts";

// Long enough for the handshake to go first.
const WARM_UP_AFTER_MS = 50;

export async function serve({ settings, positionals }: Invocation): Promise<undefined> {
  if (positionals.length)
    throw new InkwellError("invalid", `serve takes only flags; remove "${positionals[0]}".`);
  const store = await openStore(settings, { longLived: true });
  const { knowledge } = store;
  later(WARM_UP_AFTER_MS, () =>
    knowledge
      .refresh()
      .then(() => knowledge.search.update())
      .catch((error) => stderrLog("warn", "The store could not be opened", { cause: messageOf(error) })),
  );
  const signalled = new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  await Promise.race([serveOverStdio(localService(store), localCaller(settings), stderrLog), signalled]);
  await store.close();
}
