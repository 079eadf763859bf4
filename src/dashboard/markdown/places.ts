// The places in a text that a link can lead to: headings, blocks and footnotes.
import { slug } from "github-slugger";
import { firstNonEmpty } from "../../base/collections.ts";
import { words } from "../../base/text.ts";
import { matchSections, sectionsUnder } from "../../entry/sections.ts";
import type { Node } from "./node.ts";

/** The prefix keeps an entry's names apart from the page's own. */
export const idOf = (name: string) => `at-${name}`;

/** The attributes by which `findPlace` finds the node's element. */
export function placeOf({ token, children, slug }: Node) {
  const block = token.attrGet("block");
  const anchor = token.attrGet("id") ?? token.attrGet("name");
  return {
    ...(anchor && { "data-anchor": String(anchor) }),
    ...(block && { "data-block": String(block).toLowerCase() }),
    ...(slug !== undefined && {
      id: idOf(slug),
      "data-heading": children[0]?.token.content ?? "",
      "data-level": token.tag[1],
    }),
  };
}

/** The element that a link's fragment means, by GitHub's rules or by Obsidian's. */
export function findPlace(root: Element, fragment: string): HTMLElement | undefined {
  const having = (name: string, value: string) => [
    ...root.querySelectorAll<HTMLElement>(`[${name}="${CSS.escape(value)}"]`),
  ];
  const block = /(?:^|#)\^([a-z\d-]+)$/i.exec(fragment)?.[1];
  if (block) return having("data-block", block.toLowerCase())[0];

  const elements = [...root.querySelectorAll<HTMLElement>("[data-heading]")];
  const headings = elements.map(({ dataset }, i) => ({
    level: Number(dataset.level),
    text: dataset.heading ?? "",
    start: i,
    headingEnd: i,
  }));
  const sections = sectionsUnder(headings, headings.length);
  const named = (name: string) => matchSections(sections, name).flatMap(({ start }) => elements[start] ?? []);
  const whose = (test: (text: string) => boolean) => elements.filter((_, i) => test(headings[i]?.text ?? ""));
  return firstNonEmpty([
    () => having("id", idOf(fragment)),
    () => having("data-anchor", fragment),
    () => whose((text) => text.endsWith(`{#${fragment}}`)),
    () => named(fragment.replace(/#(?=\S)/g, "::")),
    () => named(fragment),
    () => having("id", idOf(slug(fragment))),
    // Obsidian writes `C# notes` as `C notes`.
    () => whose((text) => words(text).join() === words(fragment).join()),
    () => having("id", fragment),
  ])[0];
}
