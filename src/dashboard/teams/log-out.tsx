import { useState } from "preact/hooks";
import { request } from "../api.ts";
import { announceLogin } from "../own-team.ts";
import { type Notice, Notices } from "../shell/notices.tsx";
import { clearDrafts } from "../storage.ts";

async function endSession(): Promise<void> {
  const answer = await request<{ success?: boolean } | undefined>("/logout", {});
  if (!answer?.success)
    throw new Error("Something other than Inkwell answered; check the network, then try again.");
}

/** `drafts` is the team whose unsaved text goes with the session: "" without teams, and none for the admin. */
export function LogOut({ drafts }: { drafts?: string }) {
  const [failure, setFailure] = useState<Notice>();
  const logOut = () =>
    endSession().then(
      () => {
        if (drafts !== undefined) clearDrafts(drafts);
        announceLogin();
        location.assign("/login");
      },
      ({ message }) =>
        setFailure({
          text: `Logging out failed, so the session may still be open. ${message}`,
          isError: true,
        }),
    );
  return (
    <>
      <button type="button" class="quiet" onClick={logOut}>
        Log out
      </button>
      {failure && <Notices notice={failure} onClose={() => setFailure(undefined)} />}
    </>
  );
}
