import type { Entry } from "../../entry/entry.ts";
import { withoutInlineTags } from "../../entry/inline-tags.ts";
import { missingBodyFields, missingKeys, rulesOf } from "../../entry/schema.ts";
import type { Catalog } from "../catalog/index.ts";
import type { Kind } from "./kinds.ts";

export function* schemaFindings(catalog: Catalog, entry: Entry): Generator<[Kind, string]> {
  const { schema } = catalog;
  const { membership } = rulesOf(schema, entry.type);
  if (entry.lacksType) yield ["type_outside_schema", "it has no type"];
  else if (!schema.types.has(entry.type) && !entry.isAdr)
    yield ["type_outside_schema", `its type is ${entry.type}`];
  const keys = missingKeys(schema, entry);
  if (keys.length) yield ["missing_required_field", `it lacks ${keys.join(", ")}`];
  const labels = missingBodyFields(schema, entry);
  if (labels.length) yield ["missing_body_field", `it lacks ${labels.join(", ")}`];
  const tags = withoutInlineTags(entry, entry.tags).filter((tag) => schema.types.has(tag));
  if (tags.length && !entry.isAdr) yield ["tag_type_collision", `it is tagged ${tags.join(", ")}`];
  if (membership === "required" && entry.part_of.length === 0 && !entry.isAdr)
    yield ["missing_part_of", `type ${entry.type} needs a project`];
  if (membership === "none" && entry.part_of.length > 0)
    yield ["part_of_on_none_type", `type ${entry.type} takes no project`];
  for (const id of entry.part_of) {
    const hub = catalog.get(id);
    if (!hub) yield ["part_of_dangling", `no entry has the id ${id}`];
    else if (!catalog.isHub(hub)) yield ["part_of_target_not_membership", `${id} is of type ${hub.type}`];
  }
}
