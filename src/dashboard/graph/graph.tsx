import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { api, type GraphData } from "../api.ts";
import { namesNoOne, Unknown } from "../browse/unknown.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { withQuery } from "../paths.ts";
import { useQuery, useTitle } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";
import { GraphCanvas } from "./canvas.ts";
import { matching } from "./finder.tsx";
import { revealing, withoutHidden } from "./legend.tsx";
import { Panel } from "./panel.tsx";
import { EntryPreview } from "./preview.tsx";
import type { GraphNode } from "./scene.ts";
import { useScene } from "./use-scene.ts";

const PANS: Record<string, [number, number]> = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};

export function Graph() {
  const { focus, hops, project } = useQuery().query;
  const scope = { focus, hops, project };
  const remote = useRemote(async () => ({ key: JSON.stringify(scope), data: await api.graph(scope) }), scope);
  useTitle("Graph");
  if (namesNoOne(remote.error)) return <Unknown error={remote.error} field={focus ? "focus" : "project"} />;
  return (
    <Loaded remote={remote}>
      {({ key, data }) =>
        data.nodes.length ? (
          <GraphView key={key} data={data} />
        ) : (
          <Empty title="There is nothing to draw yet">
            Entries appear here as they are written, joined by their <code>[[links]]</code> and projects.
          </Empty>
        )
      }
    </Loaded>
  );
}

function GraphView({ data }: { data: GraphData }) {
  const { query, set } = useQuery();
  const { route } = useLocation();
  const canvas = useRef<HTMLCanvasElement>(null);
  const live = useRef<{ view?: GraphCanvas; open?(node?: GraphNode): void }>({}).current;
  const { scene, isSettled } = useScene(data, canvas, () => live.view?.moved());
  const shown = useMemo(() => withoutHidden(scene, query.hide), [scene, query.hide]);
  const matches = useMemo(() => matching(scene.nodes, query.q), [scene, query.q]);
  live.open = (node) =>
    node && data.scope === "projects"
      ? route(withQuery("/graph", { project: node.id }))
      : set({ open: node?.id, hide: node ? revealing(node, query.hide) : query.hide });

  useLayoutEffect(() => {
    live.view = new GraphCanvas(canvas.current as HTMLCanvasElement, (node) => live.open?.(node));
    return () => live.view?.close();
  }, []);
  useLayoutEffect(() => {
    const withId = (id?: string) => shown.nodes.find((node) => node.id === id);
    const origin = data.scope === "focus" ? withId(data.subject?.id) : undefined;
    const drawn = new Set(shown.nodes);
    live.view?.show(shown, {
      matches: matches?.filter((node) => drawn.has(node)),
      chosen: withId(query.open),
      origin,
    });
  }, [shown, matches, query.open]);
  const pick = (node: GraphNode) => {
    live.view?.centreOn(node);
    live.open?.(node);
  };
  const pan = (event: KeyboardEvent) => {
    const step = PANS[event.key];
    if (step) live.view?.panZoom(1, ...step);
  };

  return (
    <div class="graph">
      <h1 class="unseen">Graph</h1>
      <Panel data={data} scene={scene} shown={shown} matches={matches} onPick={pick} />
      <div class="stage">
        <canvas
          ref={canvas}
          tabIndex={0}
          aria-label="The graph. Arrow keys pan it; the search box lists its entries."
          aria-busy={!isSettled}
          onKeyDown={pan}
        />
        <div class="zoom">
          <button type="button" aria-label="Zoom in" data-key="+" onClick={() => live.view?.panZoom(1.5)}>
            +
          </button>
          <button
            type="button"
            aria-label="Zoom out"
            data-key="-"
            onClick={() => live.view?.panZoom(1 / 1.5)}
          >
            −
          </button>
          <button type="button" data-key="0" onClick={() => live.view?.fit()}>
            Fit
          </button>
        </div>
      </div>
      {query.open && <EntryPreview key={query.open} id={query.open} onClose={() => set({ open: "" })} />}
    </div>
  );
}
