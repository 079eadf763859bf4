import { useEffect, useLayoutEffect } from "preact/hooks";
import { ApiError, api, request, stayWhenLoggedOut } from "../api.ts";
import { onLogin } from "../own-team.ts";
import { useRemote } from "../shell/remote.ts";

const LOOK_EVERY_MS = 2000;

/** Whether the server refused because the browser's cookie is not the admin's any more. */
export const isLockedOut = ({ isOtherTeam, code }: ApiError) => isOtherTeam || code === "unauthorized";

/**
 * Guards the keys that the page shows, which it cannot get again. It keeps the page open, and passes on those that
 * were ended elsewhere. Returns the server's refusal while the browser is not logged in as the admin.
 */
export function useWatch(keys: string[], onEnded: (keys: string[]) => void): ApiError | undefined {
  const hasKeys = keys.length > 0;
  const { error, reload } = useRemote(async () => {
    await api.session();
    if (!hasKeys) return;
    const { ended } = await request<{ ended: string[] }>("/admin/api/check-keys", { keys });
    if (ended.length) onEnded(ended);
  }, hasKeys);

  useEffect(() => onLogin(reload), []);
  useEffect(() => {
    if (!hasKeys && !error) return;
    const look = () => document.hidden || reload();
    const timer = setInterval(look, LOOK_EVERY_MS);
    document.addEventListener("visibilitychange", look);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", look);
    };
  }, [hasKeys, !error]);
  useLayoutEffect(() => {
    stayWhenLoggedOut(hasKeys);
    if (!hasKeys) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [hasKeys]);
  return error instanceof ApiError && isLockedOut(error) ? error : undefined;
}
