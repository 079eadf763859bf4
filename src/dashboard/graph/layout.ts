import type { LayoutRequest, LayoutStep } from "./layout-worker.ts";
import type { Scene } from "./scene.ts";

/** Moves the scene's nodes, off the page's thread, until they settle. Returns how to stop. */
export function layOut(
  { nodes, edges }: Scene,
  heat: number,
  onStep: (isSettled: boolean) => void,
): () => void {
  const worker = new Worker("/static/layout-worker.js", { type: "module" });
  worker.onmessage = ({ data: { positions, isSettled } }: MessageEvent<LayoutStep>) => {
    for (const node of nodes) {
      node.x = positions[node.index * 2] ?? 0;
      node.y = positions[node.index * 2 + 1] ?? 0;
    }
    if (isSettled) worker.terminate();
    onStep(isSettled);
  };
  // The places that the nodes started in are a poorer picture, but still one.
  worker.onerror = () => onStep(true);
  worker.postMessage({
    nodes: nodes.map(({ x, y, radius, degree }) => ({ x, y, radius, degree })),
    links: edges.map(({ source, target }) => ({ source: source.index, target: target.index })),
    heat,
  } satisfies LayoutRequest);
  return () => worker.terminate();
}
