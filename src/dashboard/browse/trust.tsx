import type { Trust as Standing } from "../../knowledge/read/index.ts";
import { api } from "../api.ts";
import { counted, entries, number } from "../format.ts";
import { Loaded } from "../parts/states.tsx";
import { withQuery } from "../paths.ts";
import { LISTS } from "../review/tabs.ts";
import { useApp, useQuery } from "../shell/context.ts";
import { usePolling, useRemote } from "../shell/remote.ts";

const TILES: { trust: Standing; label: string; hint: string; tone?: string }[] = [
  { trust: "verified", label: "verified", hint: "Their quoted code is unchanged", tone: "--good" },
  { trust: "unchecked", label: "unchecked", hint: "Nothing shows that they still hold" },
  { trust: "doubt", label: "in doubt", hint: "What they rest on has changed", tone: "--warn" },
  { trust: "broken", label: "broken by the code", hint: "Pinned rules: the code is wrong", tone: "--bad" },
];

/** The head of the first page: how many of a project's notes hold, and what waits for review. */
export function Trust() {
  const { query } = useQuery();
  const { has_past, total } = useApp().overview;
  const remote = useRemote(() => api.trust(query.project), query.project);
  const data = remote.isBehind ? undefined : remote.data;
  const { project, counts, pending_checks, failed_checks } = data ?? {};
  const holdings = has_past && (data?.is_new || total === 0) && <PastHoldings />;
  if (total === 0) return holdings || null;
  return (
    <section class="trust" aria-label="Trust">
      <h2 class="label">{project ? `The notes of ${project.title}` : data ? "All notes" : "Notes"}</h2>
      <div class="standing">
        {TILES.filter(({ trust }) => trust !== "broken" || counts?.broken).map(
          ({ trust, label, hint, tone }) => (
            <a
              key={trust}
              href={counts && withQuery("/", { project: project?.id, trust })}
              aria-current={query.trust === trust}
            >
              <strong style={tone && counts?.[trust] ? { "--tone": `var(${tone})` } : undefined}>
                {counts ? number(counts[trust]) : "–"}
              </strong>{" "}
              {label}
              <span class="dim small">{hint}</span>
            </a>
          ),
        )}
      </div>
      <Waiting />
      {remote.error && <Loaded remote={remote}>{() => null}</Loaded>}
      {data && (!data.checks_code || pending_checks || failed_checks) ? (
        <p class="dim small">
          {!data.checks_code &&
            "No code is checked here; to verify notes, start the dashboard in their checkout. "}
          {pending_checks ? `Still checking ${entries(pending_checks)} against the code. ` : ""}
          {failed_checks ? `${entries(failed_checks)} could not be checked; “inkwell check” says why.` : ""}
        </p>
      ) : null}
      {holdings}
    </section>
  );
}

function Waiting() {
  const { data, error } = useRemote(api.waiting);
  const lists = Object.entries(data ?? {}).filter(([, count]) => count > 0) as [keyof typeof LISTS, number][];
  return (
    <nav class="waiting" aria-label="Waiting for review">
      <span class="dim">
        {data && !lists.length ? "Nothing waits for review." : "To review, in the whole store:"}
        {!data && ` ${error ? error.message : "counting…"}`}
      </span>
      {lists.map(([path, count]) => (
        <a key={path} href={`/review/${path}`}>
          {LISTS[path]} <strong>{number(count)}</strong>
        </a>
      ))}
    </nav>
  );
}

function PastHoldings() {
  const remote = useRemote(api.past);
  usePolling(remote, Boolean(remote.data?.is_reading));
  return (
    <Loaded remote={remote} waiting="Reading this repository's past…">
      {({ reads_conversations, conversations, commits, unread, is_reading, problem }) => (
        <section class="banner" aria-label="The past">
          <div>
            <p>
              <strong>
                Nothing is stored for this repository yet. Its past holds {is_reading && "at least "}
                {reads_conversations && `${counted(conversations, "conversation")} and `}
                {counted(commits, "commit message")}.
              </strong>{" "}
              The search above finds them. {problem && `Its commits could not be read: ${problem}`}
            </p>
            {unread > 0 && (
              <p>
                {counted(unread, "message")} may teach something that lasts. Tell your agent: “Learn from this
                repository's past with Inkwell.” Its notes then wait for you under{" "}
                <a href="/review/learned">Learned</a>.
              </p>
            )}
            {!reads_conversations && (
              <p>
                Your conversations with agents are read only after you run{" "}
                <code>inkwell conversations on</code>.
              </p>
            )}
          </div>
        </section>
      )}
    </Loaded>
  );
}
