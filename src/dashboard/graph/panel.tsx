import { useLocation } from "preact-iso/router";
import type { GraphData } from "../api.ts";
import { counted, entries, number } from "../format.ts";
import { QuerySelect } from "../parts/controls.tsx";
import { withQuery } from "../paths.ts";
import { useApp, useQuery } from "../shell/context.ts";
import { FindBox, Matches, MatchesOutside } from "./finder.tsx";
import { Legend } from "./legend.tsx";
import type { GraphNode, Scene } from "./scene.ts";

const HOPS = [
  ["", "1 link away"],
  ["2", "Up to 2 links away"],
  ["3", "Up to 3 links away"],
];

interface Props {
  data: GraphData;
  scene: Scene;
  shown: Scene;
  matches?: GraphNode[];
  onPick(node: GraphNode): void;
}

function captionOf({ scope, total, nodes }: GraphData, shown: Scene): string {
  if (scope === "projects")
    return `${entries(total)} are too many to draw, so these are the ${counted(nodes.length, "project")}. Click one to go in.`;
  const cut =
    total > nodes.length ? `, the ${scope === "focus" ? "nearest" : "newest"} of ${number(total)}` : "";
  return `${entries(shown.nodes.length)}${cut}, ${counted(shown.edges.length, "link")}`;
}

function countOf(matches: GraphNode[], shown: Scene, isPart: boolean): string {
  const hidden = new Set(matches).difference(new Set(shown.nodes)).size;
  const count = `${counted(matches.length, "match", "matches")}${isPart ? " in this view" : ""}`;
  return hidden ? `${count}, ${number(hidden)} hidden by the legend` : count;
}

export function Panel({ data, scene, shown, matches, onPick }: Props) {
  const { query } = useQuery();
  const { route } = useLocation();
  const { projects } = useApp().overview;
  const isPart = data.scope !== "all" || data.total > data.nodes.length;
  return (
    <div class="graph-panel">
      <FindBox matches={matches} onPick={onPick} />
      {data.scope === "focus" ? (
        <>
          <p>
            <span class="centre-mark" /> Around <strong>{data.subject?.title}</strong> ·{" "}
            <a href="/graph">Show all</a>
          </p>
          <QuerySelect field="hops" label="Distance" options={HOPS} />
        </>
      ) : (
        <select
          aria-label="Project"
          value={data.subject?.id ?? ""}
          onChange={({ currentTarget }) => route(withQuery("/graph", { project: currentTarget.value }))}
        >
          <option value="">All projects</option>
          {projects.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      )}
      <p class="dim small caption" aria-live="polite">
        {matches ? countOf(matches, shown, isPart) : captionOf(data, shown)}
      </p>
      {matches?.length === 0 && (
        <p class="small">
          <a href={withQuery("/", { q: query.q })}>Search the text of all entries</a>
        </p>
      )}
      {matches && <Matches matches={matches} onPick={onPick} />}
      {matches && isPart && <MatchesOutside scene={scene} />}
      <Legend scene={scene} />
    </div>
  );
}
