import { EXPECTED_TEAM } from "../teams/expected-team.ts";

// Tabs share one cookie, which a login in any of them replaces. So a page keeps to the team that it opened with.

const CHANNEL = "inkwell-login";

let team: string | undefined;

/** Only the first call counts. */
export function keepToTeam<S extends { team?: string }>(session: S): S {
  team ??= session.team;
  return session;
}

/** With these, the server refuses a request whose cookie is another team's. */
export const teamHeaders = (): Record<string, string> => (team ? { [EXPECTED_TEAM]: team } : {});

/** Tells every tab, this one included, that the cookie has changed. */
export function announceLogin(): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage("");
  channel.close();
}

export function onLogin(listener: () => void): void {
  new BroadcastChannel(CHANNEL).onmessage = listener;
}
