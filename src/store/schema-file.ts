import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_SCHEMA, type Schema } from "../entry/schema.ts";

export async function loadSchema(dataPath: string): Promise<Schema> {
  const path = join(dataPath, "schema.json");
  if (!existsSync(path)) return BUILT_IN_SCHEMA;
  const { parseSchema } = await import("../entry/schema-json.ts");
  return parseSchema(readFileSync(path), path);
}
