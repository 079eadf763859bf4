import type { ComponentChildren } from "preact";
import type { Node } from "./node.ts";
import { placeOf } from "./places.ts";

const TONES = Object.entries({
  good: ["tip", "hint", "success", "check", "done"],
  warn: ["warning", "attention", "important", "question", "help", "faq"],
  bad: ["caution", "danger", "error", "failure", "fail", "missing", "bug"],
});

/** `parts` are its title and then its blocks. With `+` or `-` after its kind, it can be folded, but starts open. */
export function Callout({ node, parts: [title, ...blocks] }: { node: Node; parts: ComponentChildren[] }) {
  const { info: kind, markup: fold } = node.token;
  const [tone = ""] = TONES.find(([, kinds]) => kinds.includes(kind)) ?? [];
  return fold ? (
    <details class={`callout ${tone}`} open {...placeOf(node)}>
      <summary class="callout-title">{title}</summary>
      {blocks}
    </details>
  ) : (
    <div class={`callout ${tone}`} role="note" {...placeOf(node)}>
      <div class="callout-title">{title}</div>
      {blocks}
    </div>
  );
}
