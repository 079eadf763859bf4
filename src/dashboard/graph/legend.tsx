import type { ComponentChild } from "preact";
import { number } from "../format.ts";
import { Dot } from "../parts/labels.tsx";
import { useQuery } from "../shell/context.ts";
import { EDGE_KINDS, type EdgeKind, type GraphNode, type Scene } from "./scene.ts";

/** The `hide` query parameter lists entry types by name, and link kinds with this prefix. */
const LINK = "link:";
const UNLINKED = `${LINK}none`;

export function withoutHidden({ nodes, edges }: Scene, hide = ""): Scene {
  const hidden = new Set(hide.split(","));
  return {
    nodes: nodes.filter(({ type, degree }) => !hidden.has(type) && (degree > 0 || !hidden.has(UNLINKED))),
    edges: edges.filter(
      ({ source, target, kind }) =>
        !hidden.has(source.type) && !hidden.has(target.type) && !hidden.has(LINK + kind),
    ),
  };
}

/** The value of `hide` under which the node is drawn. */
export function revealing({ type, degree }: GraphNode, hide = ""): string {
  return hide
    .split(",")
    .filter((key) => key !== type && (degree > 0 || key !== UNLINKED))
    .join();
}

export function Legend({ scene }: { scene: Scene }) {
  const { query, set } = useQuery();
  const hidden = query.hide?.split(",") ?? [];
  const toggle = (key: string, name: string, count: number, mark: ComponentChild) => {
    const isShown = !hidden.includes(key);
    const hide = (isShown ? [...hidden, key] : hidden.filter((other) => other !== key)).join();
    return (
      <button key={key} type="button" class="option" aria-pressed={isShown} onClick={() => set({ hide })}>
        {mark}
        <span class="name">{name}</span>
        <span class="count">{number(count)}</span>
      </button>
    );
  };
  const types = [...Map.groupBy(scene.nodes, ({ type }) => type)].sort((a, b) => b[1].length - a[1].length);
  const unlinked = scene.nodes.filter(({ degree }) => degree === 0).length;
  const kinds = Map.groupBy(scene.edges, ({ kind }) => kind);
  return (
    <section class="legend" aria-label="Legend">
      <h2 class="label">Types</h2>
      {types.map(([type, { length }]) => toggle(type, type, length, <Dot type={type} />))}
      {kinds.size > 0 && <h2 class="label">Links</h2>}
      {Object.entries(EDGE_KINDS).map(([kind, { name, colour, dash }]) => {
        const edges = kinds.get(kind as EdgeKind);
        const style = { borderColor: `var(${colour})`, borderTopStyle: dash.length ? "dashed" : "solid" };
        return edges && toggle(LINK + kind, name, edges.length, <span class="line" style={style} />);
      })}
      {kinds.size > 0 &&
        unlinked > 0 &&
        toggle(UNLINKED, "unlinked entries", unlinked, <span class="line" />)}
      <p class="dim small">Size shows how often agents recalled an entry; an amber ring marks a stale one.</p>
    </section>
  );
}
