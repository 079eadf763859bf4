import { useEffect } from "preact/hooks";
import { api, type Analytics as Data } from "../api.ts";
import { number } from "../format.ts";
import { QuerySelect } from "../parts/controls.tsx";
import { Loaded } from "../parts/states.tsx";
import { useQuery, useTitle } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";
import { Lists, longestList } from "./lists.tsx";
import { Plot } from "./plot.tsx";

const PERIODS = [
  ["7", "Last 7 days"],
  ["", "Last 30 days"],
  ["90", "Last 90 days"],
  ["365", "Last year"],
];
/** Reads send no change event, so the page has to poll. */
const POLL_MS = 15_000;
/** While the server has questions left to search again. */
const BUSY_POLL_MS = 2000;

const share = (rate: number | null) => (rate === null ? null : `${Math.round(rate * 100)}%`);

/** A browser that cannot tell its zone calls it Etc/Unknown, and shows times in UTC. */
const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone?.replace("Etc/Unknown", "UTC");

function Figures({ data }: { data: Data }) {
  const figures = [
    ["Reads", number(data.searches + data.recalls)],
    ["Briefs", number(data.briefs)],
    ["Hook deliveries", number(data.hook_deliveries)],
    ["Calls held back", number(data.refusals)],
    ["Writes", number(data.remembers)],
    ["Reads per write", data.read_write_ratio],
    ["Searches with a match", share(data.hit_rate)],
    ["Recalls of the first hit", share(data.click_through_rate)],
    ["Searches per recall", data.searches_per_recall],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, value]) => (
        <div class="card" key={name}>
          <dt class="dim small">{name}</dt>
          <dd>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Analytics() {
  const { query } = useQuery();
  const asked = { days: Number(query.days) || 30, limit: longestList(query), time_zone: timeZone() };
  const remote = useRemote(() => api.analytics(asked), asked);
  useTitle("Analytics");
  const pause = remote.data?.pending_queries ? BUSY_POLL_MS : POLL_MS;
  useEffect(() => {
    const timer = setInterval(() => document.hidden || remote.reload(), pause);
    return () => clearInterval(timer);
  }, [pause]);
  return (
    <div class="page">
      <div class="actions">
        <h1>Analytics</h1>
        <p class="dim grows">How agents use the memory. What you read and write here is not counted.</p>
        <QuerySelect field="days" label="Period" options={PERIODS} />
      </div>
      <Loaded remote={remote}>
        {(data) => (
          <>
            {data.searches + data.recalls + data.deliveries + data.remembers === 0 && (
              <div class="banner">
                <p>
                  No agent used the memory in this period. Connect one with{" "}
                  <code>inkwell setup claude-code</code>, or choose a longer period.
                </p>
              </div>
            )}
            <Figures data={data} />
            <div class="sides">
              <Plot
                title="Reads and writes"
                days={data.series}
                series={[
                  { name: "searches", colour: "--accent", of: (day) => day.strong + day.weak + day.none },
                  { name: "recalls", colour: "--type-5", of: (day) => day.recalls },
                  {
                    name: "briefs and hooks",
                    colour: "--dim",
                    of: (day) => day.deliveries,
                    isOptional: true,
                  },
                  { name: "writes", colour: "--type-4", of: (day) => day.writes },
                ]}
              />
              <Plot
                title="Searches by match"
                days={data.series}
                series={[
                  { name: "strong", colour: "--good", of: (day) => day.strong },
                  { name: "weak", colour: "--warn", of: (day) => day.weak },
                  { name: "none", colour: "--bad", of: (day) => day.none },
                ]}
              />
              <Lists data={data} />
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
