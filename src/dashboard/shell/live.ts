import { createContext } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isError } from "../../base/errors.ts";
import { ApiError, api } from "../api.ts";
import { onLogin } from "../own-team.ts";
import { readEvents } from "./events.ts";

/** Counters that trigger reloads: server events, and this page's own writes. */
export const Revision = createContext({ changes: 0, own: 0 });

const BATCH_MS = 150;
const RETRY_MS = 3000;

export interface Liveness {
  state: "Connecting" | "Live" | "Reconnecting" | "Paused";
  /** Why it is paused. */
  problem?: string;
}

/** Subscribes to the server's change events for as long as the page is open. Returns whether they are arriving. */
export function useLiveChanges(onChange: () => void): Liveness {
  const [liveness, setLiveness] = useState<Liveness>({ state: "Connecting" });
  useEffect(() => {
    let connection: AbortController | undefined;
    let batchTimer: number | undefined;
    let retry: number | undefined;
    const received = (name: string, { problem }: { problem?: string }) => {
      if (name === "ready" || name === "status") setLiveness({ state: problem ? "Paused" : "Live", problem });
      if (batchTimer) return;
      batchTimer = window.setTimeout(() => {
        batchTimer = undefined;
        onChange();
      }, BATCH_MS);
    };
    const connect = async () => {
      connection?.abort();
      clearTimeout(retry);
      connection = new AbortController();
      const { signal } = connection;
      // Browsers allow only six connections per server, so a hidden tab stays disconnected.
      if (document.hidden) return setLiveness({ state: "Connecting" });
      // Asking for the session also leads to the login page, if it has ended.
      const error = await api
        .session()
        .then(() => readEvents(received, signal))
        .catch((error: unknown) =>
          isError(error, [ApiError, TypeError, DOMException]) ? error : reportError(error),
        );
      if (signal.aborted) return;
      const isRefused = error instanceof ApiError && error.code === "forbidden";
      setLiveness(isRefused ? { state: "Paused", problem: error.message } : { state: "Reconnecting" });
      retry = window.setTimeout(connect, RETRY_MS);
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    onLogin(connect);
  }, []);
  return liveness;
}
