import { useLayoutEffect, useRef } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { api } from "../api.ts";
import { endOfDay } from "../format.ts";
import { entryPath } from "../paths.ts";
import { useQuery } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";

/** The entries that the URL asks for, and a way to open the first of them, even before they have arrived. */
export function useListing() {
  const { query } = useQuery();
  const { route } = useLocation();
  const asked = {
    query: query.q,
    mode: query.mode,
    sort: query.sort,
    page: Math.max(0, Math.trunc(Number(query.page)) || 0),
    entry_type: query.type,
    part_of: query.project,
    tags: query.tags,
    trust: query.trust,
    stale: query.stale,
    code_changed: query.code_changed,
    include_superseded: query.retired,
    as_of: query.as_of && endOfDay(query.as_of),
  };
  const key = JSON.stringify(asked);
  const remote = useRemote(async () => ({ ...(await api.listing(asked)), key, text: query.q?.trim() }), key);

  const toOpen = useRef<string | undefined>(undefined);
  const openIfArrived = () => {
    if (toOpen.current === key && remote.isBehind) return;
    const first = toOpen.current === key && remote.data?.rows[0];
    toOpen.current = undefined;
    if (first) route(entryPath(first.id));
  };
  useLayoutEffect(openIfArrived, [key, remote.isBehind]);
  const openFirst = () => {
    toOpen.current = key;
    openIfArrived();
  };
  return { remote, openFirst };
}

export type RemoteListing = ReturnType<typeof useListing>["remote"];
