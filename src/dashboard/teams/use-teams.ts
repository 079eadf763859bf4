import { useEffect, useRef, useState } from "preact/hooks";
import type { Team } from "../../teams/admin.ts";
import { THE_ADMIN } from "../../teams/expected-team.ts";
import { liveKeysOf } from "../../teams/live-keys.ts";
import { type ApiError, request } from "../api.ts";
import { keepToTeam } from "../own-team.ts";
import { useRemote } from "../shell/remote.ts";
import { isLockedOut, useWatch } from "./use-watch.ts";

const TEAMS = "/admin/api/teams";

/** A key that this page was given. The server cannot show it again. */
export interface NewKey {
  team: Team;
  isReadOnly: boolean;
  text: string;
  /** It was revoked or replaced from somewhere else. */
  hasEnded?: boolean;
}

const LOCKED_OUT = "Nothing was done. Log in as the admin in another tab, then try again.";
const wordsOf = (error: ApiError) => (isLockedOut(error) ? LOCKED_OUT : error.message);

export type Teams = ReturnType<typeof useTeams>;

/** The teams, the calls that change them, and what those calls answered. */
export function useTeams() {
  keepToTeam({ team: THE_ADMIN });
  const remote = useRemote(() => request<Team[]>(TEAMS));
  const [keys, setKeys] = useState<NewKey[]>([]);
  /** Without `team`, it is about adding one. */
  const [failure, setFailure] = useState<{ team?: string; text: string }>();
  const isSending = useRef(false);
  const refusal = useWatch(
    keys.filter(({ hasEnded }) => !hasEnded).map(({ text }) => text),
    (ended) => {
      setKeys((shown) => shown.map((key) => (ended.includes(key.text) ? { ...key, hasEnded: true } : key)));
      remote.reload();
    },
  );
  useEffect(() => {
    if (refusal) return;
    if (remote.error) remote.reload();
    if (failure?.text === LOCKED_OUT)
      setFailure({ ...failure, text: "Nothing was done. You are the admin again, so try again." });
  }, [!refusal]);

  async function send(path: string, body: object, isReadOnly: boolean, onError: (error: ApiError) => void) {
    if (isSending.current) return false;
    isSending.current = true;
    setFailure(undefined);
    const answer = await request<Team & { api_key?: string }>(TEAMS + path, body).catch(onError);
    isSending.current = false;
    remote.reload();
    if (!answer) return false;
    const { api_key, ...team } = answer;
    const isEnded = (key: NewKey) =>
      key.team.name === team.name &&
      (team.revoked_at || key.isReadOnly === isReadOnly || (key.isReadOnly && !team.has_read_only_key));
    const added = api_key ? [{ team, isReadOnly, text: api_key }] : [];
    setKeys((shown) => [...shown.filter((key) => !isEnded(key)), ...added]);
    return true;
  }

  // A new team's key is shown even if the list cannot be loaded again.
  const known = new Map(
    [...keys.map(({ team }) => team), ...(remote.data ?? [])].map((team) => [team.name, team]),
  );
  const listed = [...known.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  return {
    refusal,
    remote: {
      ...remote,
      error: refusal ? undefined : remote.error,
      data: remote.data || keys.length ? listed : undefined,
    },
    keys,
    failure,
    hide: (key: NewKey) => setKeys((shown) => shown.filter((other) => other !== key)),
    add: (name: string) =>
      send("", { name }, false, (error) => {
        const taken = `There is already a team named ${name}; choose another name, or give it a new key below.`;
        setFailure({ text: error.code === "duplicate" ? taken : wordsOf(error) });
      }),
    change: (team: Team, action: "rotate" | "revoke", read_only: boolean) =>
      send(
        `/${encodeURIComponent(team.name)}/${action}`,
        { read_only, expected_keys: liveKeysOf(team) },
        read_only,
        (error) => setFailure({ team: team.name, text: wordsOf(error) }),
      ),
  };
}
