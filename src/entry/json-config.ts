import type * as z from "zod/mini";
import { decode } from "./encoding.ts";

/** Reads a JSON file that people write. `refuse` gets the cause and, for an unknown key, the path of its object. */
export function parseConfig<T>(
  bytes: Uint8Array,
  schema: z.ZodMiniType<T>,
  refuse: (cause: string, parent?: string[]) => Error,
): T {
  let json: unknown;
  try {
    json = JSON.parse(decode(bytes).text.trim());
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser quotes the text, which may hold a credential.
    const cause = error.message.replace(/["'][\s\S]{2,}["']/, "text");
    throw refuse(`it is not JSON (${cause}), which allows no comments and no trailing commas`);
  }
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const at = issue?.path.map(String) ?? [];
  if (issue?.code !== "unrecognized_keys") throw refuse(`${at.join(".") || "the file"} ${issue?.message}`);
  throw refuse(`${[...at, issue.keys[0]].join(".")} is not a known key`, at);
}
