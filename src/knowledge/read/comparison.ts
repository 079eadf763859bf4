import type { EntryData } from "../../entry/entry.ts";
import type { Catalog } from "../catalog/index.ts";

const FIELDS = [
  "title",
  "type",
  "tags",
  "resource",
  "cues",
  "commands",
  "applies_to",
  "aliases",
  "deprecated",
] as const;

function fieldLines(catalog: Catalog, version: EntryData): Map<string, string> {
  const project = version.part_of.map((id) => catalog.get(id)?.title ?? id);
  // Every new entry is valid from its creation, which is no news.
  const valid_at = version.valid_at === version.created ? undefined : version.valid_at;
  const evidence = version.evidence?.map(
    ({ file, quote, absent }) => `${file}${absent ? " lacks" : ""}: ${quote}`,
  );
  const values = [
    ...FIELDS.map((name) => [name, version[name]] as const),
    ...Object.entries({ project, valid_at, evidence, ...version.properties }),
  ];
  return new Map(values.map(([name, value]) => [name, `${name}: ${[value].flat().join(", ")}`]));
}

/** Two versions as text for a diff: the fields in which they differ, then the body. A missing one is empty. */
export function comparison(catalog: Catalog, before?: EntryData, after?: EntryData) {
  if (!before || !after) return { before: before?.body ?? "", after: after?.body ?? "" };
  const [was, is] = [fieldLines(catalog, before), fieldLines(catalog, after)];
  const differing = [...new Set([...was.keys(), ...is.keys()])].filter(
    (name) => was.get(name) !== is.get(name),
  );
  const textOf = (lines: Map<string, string>, { body }: EntryData) =>
    [...differing.flatMap((name) => lines.get(name) ?? []), body].join("\n");
  return { before: textOf(was, before), after: textOf(is, after) };
}
