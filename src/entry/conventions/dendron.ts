import type { Values } from "../fields.ts";

const LINK = /\[\[(?:([^[\]\n|]{1,300}?)\\?\|)?(?:dendron:\/\/[^[\]\n/]{1,100}\/)?([^[\]\n|]{1,600})\]\]/g;

/** Dendron's notes are known by their times in milliseconds. */
export function isDendron(values: Values): boolean {
  const created = values.get("created");
  return typeof created === "string" && /^\d{13}$/.test(created) && values.has("id");
}

/** Rewrites Dendron's `[[label|note]]`, which may also name a vault, as other tools write it. */
export function withLabelsLast(text: string): string {
  return text.replace(LINK, (_, label, note) => (label ? `[[${note}|${label}]]` : `[[${note}]]`));
}
