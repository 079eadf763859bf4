import type { ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { Analytics } from "../analytics/analytics.tsx";
import { Browse } from "../browse/browse.tsx";
import { EntryView } from "../entry/entry.tsx";
import { History } from "../entry/history.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Review } from "../review/review.tsx";
import { Clients } from "../teams/clients.tsx";
import { useRemote } from "./remote.ts";
import { useViewKey } from "./same-view.ts";
import { useScrollPlaces } from "./scroll.ts";

function onDemand<P extends object>(load: () => Promise<ComponentType<P>>) {
  return (props: P) => {
    const remote = useRemote(() =>
      load().catch((error) => {
        // As with `fetch`, a TypeError is how the browser says that the network failed.
        if (!(error instanceof TypeError)) throw error;
        throw new Error("This view could not be loaded; check that Inkwell is running, and reload the page.");
      }),
    );
    return <Loaded remote={remote}>{(View) => <View {...props} />}</Loaded>;
  };
}

const Editor = onDemand(async () => (await import("../editor/editor.tsx")).Editor);
const Graph = onDemand(async () => (await import("../graph/graph.tsx")).Graph);

function View({ path }: { path: string }) {
  const [, section, name, part] = path.split("/").map(decodeURIComponent);
  if (section === "") return <Browse />;
  if (section === "new") return <Editor />;
  if (section === "graph") return <Graph />;
  if (section === "review") return <Review tab={name} />;
  if (section === "analytics") return <Analytics />;
  if (section === "clients") return <Clients />;
  if (section === "entries" && name) {
    if (!part) return <EntryView id={name} />;
    if (part === "history") return <History id={name} />;
    if (part === "edit" || part === "supersede")
      return <Editor id={name} supersedes={part === "supersede"} />;
  }
  return (
    <Empty title="There is no such page">
      <a href="/">Go to the entries</a> and search from there.
    </Empty>
  );
}

function Page({ path }: { path: string }) {
  const [error] = useErrorBoundary();
  const main = useRef<HTMLElement>(null);
  // Focus the new view so that the keyboard scrolls it, unless it has set the focus itself.
  useLayoutEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, []);
  return (
    <main ref={main} tabIndex={-1}>
      {error ? (
        <Empty title="This page could not be shown">Check its address, or reload it. ({String(error)})</Empty>
      ) : (
        <View path={path} />
      )}
    </main>
  );
}

export function CurrentView() {
  const { path } = useLocation();
  useScrollPlaces();
  return <Page key={useViewKey(path)} path={path} />;
}
