import { useState } from "preact/hooks";
import { api } from "../api.ts";
import { day, endOfDay, number } from "../format.ts";
import { PastItem } from "../parts/past.tsx";
import { Loaded } from "../parts/states.tsx";
import { useQuery } from "../shell/context.ts";
import { usePolling, useRemote } from "../shell/remote.ts";
import { Marked, matcherFor } from "./marks.tsx";

type Excerpt = Awaited<ReturnType<typeof api.searchPast>>["excerpts"][number];

function Hit({ hit: { ref, kind, date, excerpt }, matcher }: { hit: Excerpt; matcher?: RegExp }) {
  const [isOpen, setOpen] = useState(false);
  return isOpen ? (
    <PastItem at={ref} />
  ) : (
    <div class="past">
      <p class="dim small">
        {kind === "commit" ? "A commit" : "A conversation"} · {day(date)}
      </p>
      <p class="said">
        <Marked text={excerpt} matcher={matcher} />
      </p>
      <button type="button" class="quiet" onClick={() => setOpen(true)}>
        Read it
      </button>
    </div>
  );
}

/** What the checkout's conversations and commits say on a search. */
export function FromThePast({ text }: { text: string }) {
  const { mode, as_of } = useQuery().query;
  const asked = { query: text, mode, as_of: as_of && endOfDay(as_of) };
  const remote = useRemote(() => api.searchPast(asked), asked);
  usePolling(remote, Boolean(remote.data?.pending));
  return (
    <section id="from-the-past" aria-label="From the past" aria-busy={remote.isBehind} class="from-the-past">
      <h2 class="label">From the past · unchecked, and shown only to you</h2>
      <Loaded remote={remote} waiting="Searching…">
        {({ excerpts, pending }) => (
          <>
            {excerpts.map((hit) => (
              <Hit key={hit.ref} hit={hit} matcher={matcherFor(text)} />
            ))}
            <p class="dim small">
              {excerpts.length === 0 && "Nothing there matches. "}
              {pending > 0 && `Still being read or indexed: ${number(pending)}.`}
            </p>
          </>
        )}
      </Loaded>
    </section>
  );
}
