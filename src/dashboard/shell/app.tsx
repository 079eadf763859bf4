import { useCallback, useRef, useState } from "preact/hooks";
import { api } from "../api.ts";
import { Loaded } from "../parts/states.tsx";
import { AppBar } from "./bar.tsx";
import { AppContext, type AppState } from "./context.ts";
import { type Liveness, Revision, useLiveChanges } from "./live.ts";
import { ModelAdvice } from "./model-advice.tsx";
import { type Notice, Notices } from "./notices.tsx";
import { useRemote } from "./remote.ts";
import { CurrentView } from "./views.tsx";

export function App() {
  const [revision, setRevision] = useState({ changes: 0, own: 0 });
  const count = (kind: "changes" | "own") => setRevision((was) => ({ ...was, [kind]: was[kind] + 1 }));
  const liveness = useLiveChanges(() => count("changes"));
  return (
    <Revision.Provider value={revision}>
      <Frame liveness={liveness} onWrite={() => count("own")} />
    </Revision.Provider>
  );
}

function Frame({ liveness, onWrite }: { liveness: Liveness; onWrite(): void }) {
  // The session comes first, since it ties all later requests to its team.
  const basics = useRemote(async () => [await api.session(), await api.overview()] as const);
  const [notice, notify] = useState<Notice>();
  const isWriting = useRef(false);
  const act: AppState["act"] = async (write) => {
    // The second half of a double click must not write again.
    if (isWriting.current) return;
    isWriting.current = true;
    notify(await write().catch((error: Error) => ({ text: error.message, isError: true })));
    isWriting.current = false;
    onWrite();
  };
  const close = useCallback(() => notify(undefined), []);
  if (!basics.data) {
    return (
      <main>
        <Loaded remote={basics} waiting="Opening the store…">
          {() => null}
        </Loaded>
      </main>
    );
  }
  const [session, overview] = basics.data;
  return (
    <AppContext.Provider value={{ session, overview, act }}>
      <AppBar state={liveness.state} />
      {liveness.problem && (
        <p class="banner warn paused" role="alert">
          {liveness.problem}
        </p>
      )}
      <ModelAdvice />
      <CurrentView />
      <Notices
        notice={notice}
        onClose={close}
        onUndo={(undo) => act(() => undo().then(() => ({ text: "Undone." })))}
      />
    </AppContext.Provider>
  );
}
