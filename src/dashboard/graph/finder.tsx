import { useRef } from "preact/hooks";
import { fold } from "../../base/text.ts";
import { api } from "../api.ts";
import { number } from "../format.ts";
import { Dot } from "../parts/labels.tsx";
import { withQuery } from "../paths.ts";
import { useQuery } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";
import type { GraphNode, Scene } from "./scene.ts";

const LISTED = 8;

/** The nodes whose title or tags hold every typed word: the exact title, then titles that start with the text. */
export function matching(nodes: GraphNode[], typed = ""): GraphNode[] | undefined {
  const text = fold(typed);
  if (!text) return undefined;
  const holdsAll = (names: string) => text.split(" ").every((part) => names.includes(part));
  const fitOf = ({ title }: GraphNode) =>
    [
      title === typed.trim(),
      fold(title) === text,
      fold(title).startsWith(text),
      holdsAll(fold(title)),
    ].filter(Boolean).length;
  return nodes
    .filter(({ title, tags }) => holdsAll(fold([title, ...tags].join(" #"))))
    .map((node) => ({ node, fit: fitOf(node) }))
    .sort((a, b) => b.fit - a.fit)
    .map(({ node }) => node);
}

interface Props {
  matches?: GraphNode[];
  onPick(node: GraphNode): void;
}

export function FindBox({ matches, onPick }: Props) {
  const { query, set } = useQuery();
  const box = useRef<HTMLInputElement>(null);
  const pickFirst = (event: Event) => {
    event.preventDefault();
    if (!matches?.[0]) return;
    // A phone's keyboard would cover the graph.
    if (matchMedia("(pointer: coarse)").matches) box.current?.blur();
    onPick(matches[0]);
  };
  return (
    <form onSubmit={pickFirst}>
      <input
        ref={box}
        type="search"
        aria-label="Find in the graph"
        placeholder="Find by title or tag"
        autocomplete="off"
        value={query.q ?? ""}
        onInput={({ currentTarget }) => set({ q: currentTarget.value, open: "", every: false })}
      />
    </form>
  );
}

export function Matches({ matches, onPick }: Required<Props>) {
  const { query, set } = useQuery();
  const isWhole = Boolean(query.every);
  return (
    <div class="matches">
      <ul aria-label="Matches">
        {(isWhole ? matches : matches.slice(0, LISTED)).map((node) => (
          <li key={node.id}>
            <button type="button" class="option" title={node.title} data-row onClick={() => onPick(node)}>
              <Dot type={node.type} />
              <span class="name">{node.title}</span>
            </button>
          </li>
        ))}
      </ul>
      {matches.length > LISTED && (
        <button type="button" class="option dim" onClick={() => set({ every: !isWhole })}>
          {isWhole ? "Fewer" : `${number(matches.length - LISTED)} more`}
        </button>
      )}
    </div>
  );
}

/** The entries with such a title that this project or neighbourhood leaves out. Each leads to its own neighbours. */
export function MatchesOutside({ scene }: { scene: Scene }) {
  const { q = "" } = useQuery().query;
  const drawn = new Set(scene.nodes.map(({ id }) => id));
  const outside = useRemote(() => api.titles(q), q).data?.filter(({ id }) => !drawn.has(id));
  if (!outside?.length) return null;
  return (
    <section class="matches" aria-label="Outside this view">
      <h2 class="label">Outside this view</h2>
      {outside.map(({ id, title, type }) => (
        <a key={id} class="option" href={withQuery("/graph", { focus: id, open: id })} title={title} data-row>
          <Dot type={type} />
          <span class="name">{title}</span>
        </a>
      ))}
    </section>
  );
}
