import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { SessionEnd } from "../../http/auth/sessions.ts";
import { request, type Session } from "../api.ts";
import { announceLogin } from "../own-team.ts";
import { focusOnMount } from "../parts/controls.tsx";
import { Bar } from "../shell/bar.tsx";
import { useTitle } from "../shell/context.ts";
import { ThemeButton } from "../shell/theme.tsx";

/** By the `why` in the page's address. */
const REASONS = new Map<unknown, string>([
  [
    "key_revoked",
    "The key that this browser logged in with was revoked. Ask the server's admin for a new one.",
  ],
  [
    "key_gone",
    "This browser's login no longer works: its key was replaced or revoked, or the server's own keys have changed. Log in with a current key, or ask the server's admin for one.",
  ],
] satisfies [SessionEnd, string][]);

/** The `next` page to go to after logging in. Only our own are allowed, to prevent an open redirect. */
export function destination(): string {
  const next = URL.parse(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  return next?.origin === location.origin && !/^\/(?:admin|login)/.test(next.pathname) ? next.href : "/";
}

export function LoginFrame({ children }: { children: ComponentChildren }) {
  useTitle("Log in");
  return (
    <>
      <Bar>
        <div class="tools">
          <ThemeButton />
        </div>
      </Bar>
      <main>{children}</main>
    </>
  );
}

export function Login() {
  const [error, setError] = useState(REASONS.get(new URLSearchParams(location.search).get("why")));
  const logIn = (event: SubmitEvent) => {
    event.preventDefault();
    const key = String(new FormData(event.target as HTMLFormElement).get("key")).trim();
    request<Session>("/login", { key }).then(
      ({ role }) => {
        announceLogin();
        location.assign(role === "admin" ? "/admin" : destination());
      },
      ({ message }) => setError(message),
    );
  };
  return (
    <LoginFrame>
      <form class="card login" method="post" onSubmit={logIn}>
        <h1>Log in</h1>
        <label>
          Key
          <input
            type="password"
            name="key"
            required
            pattern=".*\S.*"
            autocomplete="current-password"
            ref={focusOnMount}
          />
        </label>
        <p class="dim small">The key that your agents use. The admin key opens the list of teams.</p>
        {error && (
          <p class="banner bad" role="alert">
            {error}
          </p>
        )}
        <button type="submit" class="primary">
          Log in
        </button>
      </form>
    </LoginFrame>
  );
}
