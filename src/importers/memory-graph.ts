import { uuidFrom } from "../base/hash.ts";
import { collapse, fold } from "../base/text.ts";
import { isoSecond } from "../base/time.ts";
import type { Fields } from "../entry/fields.ts";
import { normaliseContent } from "../entry/regions.ts";
import type { Schema } from "../entry/schema.ts";
import { mapType, type Skip, type Source, typedLink } from "./draft.ts";
import { type JsonRecord, textIn } from "./json-records.ts";
import { datesIn } from "./record-dates.ts";

export function isGraphRecord({ value }: JsonRecord): boolean {
  return (kindOf(value) === "entity" && "name" in value) || (kindOf(value) === "relation" && "from" in value);
}

const kindOf = (value: JsonRecord["value"]) => fold(textIn(value.type) ?? "");

/** The file of `@modelcontextprotocol/server-memory`: an entity becomes an entry, and its relations links. */
export function readMemoryGraph(
  records: JsonRecord[],
  file: { path: string; modified: number },
  schema: Schema,
): Source {
  const skipped: Skip[] = [];
  const entities = new Map<string, { origin: string; type?: string; facts: string[]; dates?: Fields }>();
  const relations: { origin: string; from: string; to: string; kind: string }[] = [];
  for (const { origin, value } of records) {
    const [name, from, to] = [value.name, value.from, value.to].map((text) => collapse(textIn(text) ?? ""));
    if (kindOf(value) === "entity" && name) {
      const entity = entities.get(name) ?? { origin, type: textIn(value.entityType), facts: [] };
      const facts = [value.observations ?? []].flat().map((fact) => textIn(fact) ?? JSON.stringify(fact));
      const dates = { ...datesIn(value), ...entity.dates };
      entities.set(name, { ...entity, dates, facts: [...entity.facts, ...facts] });
    } else if (kindOf(value) === "relation" && from && to) {
      relations.push({ origin, from, to, kind: collapse(textIn(value.relationType) ?? "") || "related" });
    } else
      skipped.push({ path: origin, reason: "it is neither a named entity nor a relation with two ends" });
  }

  const idOf = (name: string) => uuidFrom(`import:${file.path}#${name}`);
  const links = new Map([...entities.keys()].map((name) => [name, [] as string[]]));
  for (const { origin, from, to, kind } of relations) {
    // A wiki-link to a missing entity starts to work once that entry exists.
    const link = entities.has(to) ? typedLink(to, idOf(to), kind) : `[[${to}]]`;
    if (entities.has(from)) links.get(from)?.push(`${kind} ${link}`);
    else skipped.push({ path: origin, reason: "the relation starts at an entity that is not in the file" });
  }

  const drafts = [...entities].map(([name, { origin, type, facts, dates }]) => ({
    origin,
    id: idOf(name),
    title: name,
    body: [facts, links.get(name) ?? []].map(bullets).filter(Boolean).join("\n\n"),
    fields: { ...mapType(schema, type), created: isoSecond(file.modified), ...dates },
  }));
  return { format: "server-memory", drafts, skipped };
}

function bullets(items: string[]): string {
  const lines = [...new Set(items)].map((item) => normaliseContent(item).trim().replaceAll("\n", "\n  "));
  return lines.map((line) => `- ${line}`).join("\n");
}
