import { createContext } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";

/** Counts the times that the store may have changed: from elsewhere, and by this page's own writes. */
export const Revision = createContext({ changes: 0, own: 0 });

const GATHER_MS = 150;
const RETRY_MS = 3000;

/** Follows the server's events, and says whether it is connected. */
export function useLiveChanges(onChange: () => void): boolean {
  const [isLive, setLive] = useState(true);
  useEffect(() => {
    let events: EventSource | undefined;
    let gathering: number | undefined;
    let retry: number | undefined;
    const changed = () => {
      setLive(true);
      if (gathering) return;
      gathering = window.setTimeout(() => {
        gathering = undefined;
        onChange();
      }, GATHER_MS);
    };
    const disconnect = () => {
      events?.close();
      clearTimeout(retry);
    };
    // A browser has six connections to a server, so a hidden tab gives its own up.
    const connect = () => {
      disconnect();
      if (document.hidden) return;
      events = new EventSource("/api/events");
      for (const name of ["ready", "change"]) events.addEventListener(name, changed);
      events.onerror = () => {
        disconnect();
        setLive(false);
        // A stream cannot tell why it ended; this request leads to the log-in page if that is why.
        retry = window.setTimeout(() => api.session().then(connect, connect), RETRY_MS);
      };
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      disconnect();
      document.removeEventListener("visibilitychange", connect);
    };
  }, [onChange]);
  return isLive;
}
