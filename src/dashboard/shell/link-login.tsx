import { useEffect } from "preact/hooks";
import { ignoring } from "../../base/errors.ts";
import { ApiError, api, request } from "../api.ts";
import { announceLogin, onLogin } from "../own-team.ts";
import { destination, LoginFrame } from "../teams/login.tsx";
import { keepToken } from "./token.ts";

// A server with the automatic key is entered by a one-time link, and nobody types that key.

/** A failure needs no message: the browser may be logged in already, and otherwise gets the page below. */
const ignoreRefusal = ignoring(ApiError);

/** Logs in with the code in the page's address, if it has one. */
export async function logInByLink(): Promise<void> {
  const [, code] = /^#login=([\w-]+)/.exec(location.hash) ?? [];
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  await request<{ token: string }>("/auth/token", { code }).then(({ token }) => {
    keepToken(token);
    announceLogin();
  }, ignoreRefusal);
}

export function LinkLogin() {
  // Once another tab has logged in, this one goes back to where it was.
  useEffect(() => {
    const goOn = () => api.session().then(() => location.replace(destination()), ignoreRefusal);
    void goOn();
    onLogin(goOn);
    // The token in local storage may reach this tab later than the news of the login.
    addEventListener("storage", goOn);
  }, []);
  return (
    <LoginFrame>
      <div class="card login">
        <h1>Log in</h1>
        <p>To get a new link, run this as the user who started Inkwell:</p>
        <p>
          <code>inkwell dashboard --url {location.origin}</code>
        </p>
        <p class="dim small">
          A link works once, for a few minutes. You then stay logged in until the server stops.
        </p>
      </div>
    </LoginFrame>
  );
}
