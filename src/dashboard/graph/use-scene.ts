import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphData } from "../api.ts";
import { useApp } from "../shell/context.ts";
import { layOut } from "./layout.ts";
import { type Scene, sceneOf } from "./scene.ts";

const SMALL_CHANGE_HEAT = 0.06;

/** The data as a scene, laid out anew only when its shape changes. */
export function useScene(data: GraphData, onMove: () => void) {
  const weights = useApp().overview.schema.link_weights;
  const last = useRef<{ scene?: Scene; settledShape?: string }>({}).current;
  const [isSettled, setSettled] = useState(false);
  const content = useMemo(() => JSON.stringify(data), [data]);
  const scene = useMemo(() => sceneOf(data, weights, last.scene), [content]);
  last.scene = scene;
  useEffect(() => {
    const shape = JSON.stringify([data.nodes.map(({ id }) => id).sort(), data.edges.length]);
    setSettled(shape === last.settledShape);
    if (shape === last.settledShape) return;
    return layOut(scene, last.settledShape ? SMALL_CHANGE_HEAT : 1, (isDone) => {
      if (isDone) last.settledShape = shape;
      setSettled(isDone);
      onMove();
    });
  }, [scene]);
  return { scene, isSettled };
}
