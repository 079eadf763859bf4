import type { ComponentChildren } from "preact";
import type { Node } from "./node.ts";
import { idOf } from "./places.ts";

/** No slug has a colon, so these are never a heading's name. */
function namesOf({ token }: Node) {
  const { id, subId = 0 } = token.meta as { id: number; subId?: number };
  return { number: id + 1, note: `note:${id + 1}`, mark: `mark:${id + 1}:${subId + 1}` };
}

export function FootnoteMark({ node }: { node: Node }) {
  const { number, note, mark } = namesOf(node);
  return (
    <sup id={idOf(mark)}>
      <a href={`#${note}`} title={`Footnote ${number}`}>
        {number}
      </a>
    </sup>
  );
}

export function Footnote({ node, children }: { node: Node; children: ComponentChildren }) {
  return <li id={idOf(namesOf(node).note)}>{children}</li>;
}

export function BackToMark({ node }: { node: Node }) {
  return (
    <>
      {" "}
      <a href={`#${namesOf(node).mark}`} aria-label="Back to the text">
        {"\u21a9\ufe0e"}
      </a>
    </>
  );
}
